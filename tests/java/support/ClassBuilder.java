package support;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * Makes class files that javac would not write, with the JDK's own ASM. Names are in internal form:
 *
 * <pre>
 * new ClassBuilder("public class p/B extends p/A implements p/I p/J")
 *     .field("static count I")
 *     .method("public static twice(I)I", "iload 0; dup; iadd; ireturn")
 * </pre>
 *
 * {@link Assembler} has the syntax of code.
 */
public final class ClassBuilder {
    private final ClassWriter writer;
    private final String name;
    private final String superName;

    public ClassBuilder(String header) {
        this(Opcodes.V17, header);
    }

    /** Stack map frames are computed from version 50 on; references of different classes merge to Object. */
    public ClassBuilder(int version, String header) {
        this(version, (version & 0xffff) >= Opcodes.V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS,
                header);
    }

    /** With {@code writerFlags} 0, nothing is computed: code gives its own {@code maxs} and frames. */
    public ClassBuilder(int version, int writerFlags, String header) {
        writer = new ClassWriter(writerFlags) {
            @Override
            protected String getCommonSuperClass(String first, String second) {
                return "java/lang/Object";
            }
        };
        List<String> words = List.of(header.split(" "));
        boolean isInterface = words.contains("interface");
        int keyword = words.indexOf(isInterface ? "interface" : "class");
        int access = accessFlags(words.subList(0, keyword))
                | (isInterface ? Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT : Opcodes.ACC_SUPER);
        name = words.get(keyword + 1);
        superName = words.contains("extends") ? words.get(words.indexOf("extends") + 1) : "java/lang/Object";
        int firstInterface = words.contains("implements") ? words.indexOf("implements") + 1 : words.size();
        writer.visit(version, access, name, null, superName,
                words.subList(firstInterface, words.size()).toArray(new String[0]));
    }

    /** Adds a public constructor without parameters. */
    public ClassBuilder constructor() {
        return method("public <init>()V", "aload 0; invokespecial " + superName + ".<init>()V; return");
    }

    public ClassBuilder field(String header) {
        return field(header, null);
    }

    /** The header is modifiers, name and descriptor; {@code constant} is the ConstantValue attribute. */
    public ClassBuilder field(String header, Object constant) {
        List<String> words = new ArrayList<>(List.of(header.split(" ")));
        String descriptor = words.remove(words.size() - 1);
        String fieldName = words.remove(words.size() - 1);
        writer.visitField(accessFlags(words), fieldName, descriptor, null, constant).visitEnd();
        return this;
    }

    /** Adds an abstract or native method. */
    public ClassBuilder method(String header) {
        declare(header).visitEnd();
        return this;
    }

    /** In {@code code}, $0, $1... stand for the {@code operands}. */
    public ClassBuilder method(String header, String code, Object... operands) {
        return method(header, visitor -> new Assembler(visitor, operands).assemble(code));
    }

    /** {@code code} ends by calling {@code visitMaxs}. */
    public ClassBuilder method(String header, Consumer<MethodVisitor> code) {
        MethodVisitor visitor = declare(header);
        visitor.visitCode();
        code.accept(visitor);
        visitor.visitEnd();
        return this;
    }

    /** For attributes: nests, permitted subclasses and the like. */
    public ClassBuilder with(Consumer<ClassWriter> edit) {
        edit.accept(writer);
        return this;
    }

    public String name() {
        return name.replace('/', '.');
    }

    public byte[] bytes() {
        return writer.toByteArray();
    }

    /** Defines the class in a loader of its own. */
    public Class<?> load() throws ClassNotFoundException {
        return new Loader(this).loadClass(name());
    }

    private MethodVisitor declare(String header) {
        List<String> words = new ArrayList<>(List.of(header.split(" ")));
        String signature = words.remove(words.size() - 1);
        int open = signature.indexOf('(');
        return writer.visitMethod(accessFlags(words), signature.substring(0, open), signature.substring(open), null,
                null);
    }

    private static int accessFlags(List<String> modifiers) {
        int flags = 0;
        for (String modifier : modifiers) {
            flags |= Assembler.constant("ACC_" + modifier);
        }
        return flags;
    }
}
