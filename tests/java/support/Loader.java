package support;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A throw-away class loader. It defines the classes added to it on demand, before asking its parent. */
public class Loader extends ClassLoader {
    private final Map<String, byte[]> classFiles = new ConcurrentHashMap<>();

    public Loader(ClassBuilder... classes) {
        this(Loader.class.getClassLoader(), classes);
    }

    public Loader(ClassLoader parent, ClassBuilder... classes) {
        super("throwaway", parent);
        for (ClassBuilder builder : classes) {
            add(builder.name(), builder.bytes());
        }
    }

    /** The class file of a class that javac compiled. */
    public static byte[] bytesOf(Class<?> compiled) throws IOException {
        try (InputStream in = compiled.getResourceAsStream("/" + compiled.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }

    /** A second, independent definition of a compiled class, in a loader of its own. */
    public static Class<?> copyOf(Class<?> compiled) throws IOException, ClassNotFoundException {
        return new Loader().add(compiled.getName(), bytesOf(compiled)).loadClass(compiled.getName());
    }

    /** Calls the static method of that name, and throws what it throws. */
    public static Object call(Class<?> holder, String name, Object... arguments) throws Throwable {
        for (Method method : holder.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                try {
                    return method.invoke(null, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            }
        }
        throw new AssertionError("no method " + name + " in " + holder);
    }

    public final Object call(String holder, String name, Object... arguments) throws Throwable {
        return call(loadClass(holder), name, arguments);
    }

    public final Loader add(String name, byte[] classFile) {
        classFiles.put(name, classFile);
        return this;
    }

    /** Defines a class now. A null name accepts whichever the class file gives. */
    public final Class<?> define(String name, byte[] classFile) {
        return defineClass(name, classFile, 0, classFile.length);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] classFile = classFiles.get(name);
        if (classFile == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name, classFile);
    }
}
