package linking;

import support.ClassBuilder;
import support.Loader;

/** Shorthand for small hierarchies around one method, m, which returns the name of the class that declares it. */
final class Shapes {
    static final String M = "m()Ljava/lang/String;";

    private Shapes() {}

    static ClassBuilder type(String header) {
        ClassBuilder type = new ClassBuilder(header);
        return header.contains("interface ") ? type : type.constructor();
    }

    /** A type that declares m with these modifiers; "" is package access. */
    static ClassBuilder type(String header, String modifiers) {
        ClassBuilder type = type(header);
        String method = (modifiers + " " + M).strip();
        return modifiers.contains("abstract")
                ? type.method(method) : type.method(method, "ldc $0; areturn", type.name());
    }

    static String create(String name) {
        return "new " + name + "; dup; invokespecial " + name + ".<init>()V\n";
    }

    /** Adds a static method, run, that returns what the code leaves on the stack. */
    static ClassBuilder running(ClassBuilder type, String code) {
        return type.method("public static run()Ljava/lang/Object;", code + "\nareturn");
    }

    /** Runs the code as a method of a class p/Main. */
    static Object run(String code, ClassBuilder... types) throws Throwable {
        ClassBuilder main = running(new ClassBuilder("public class p/Main"), code);
        return new Loader(types).add(main.name(), main.bytes()).call(main.name(), "run");
    }
}
