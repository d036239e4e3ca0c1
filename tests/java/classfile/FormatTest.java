package classfile;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Handle;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** The format checks of JVMS 4.8, made when a class is defined. */
public class FormatTest {
    public static void main(String[] args) {
        Check.run(FormatTest.class, args);
    }

    static ClassBuilder of(int version) {
        return new ClassBuilder(version, 0, "public abstract class A");
    }

    static ClassBuilder any() {
        return of(V17);
    }

    static Class<?> define(byte[] bytes) {
        return new Loader().define("A", bytes);
    }

    static Class<?> accepted(ClassBuilder builder) {
        Class<?> defined = define(builder.bytes());
        Check.equal("A", defined.getName());
        return defined;
    }

    static void refused(String part, byte[] bytes) {
        Check.contains(part, Check.throwsExactly(ClassFormatError.class, () -> define(bytes)).getMessage());
    }

    static void refused(String part, ClassBuilder builder) {
        refused(part, builder.bytes());
    }

    static byte[] patched(int offset, int value) {
        byte[] bytes = any().bytes();
        bytes[offset] = (byte) value;
        return bytes;
    }

    static ClassBuilder attribute(int version, String name, String contents) {
        return of(version).with(writer -> writer.visitAttribute(new RawAttribute(name, contents)));
    }

    static ClassBuilder code(int version, String contents) {
        return of(version).with(writer ->
                writer.visitMethod(ACC_STATIC, "m", "(I)V", null, null).visitAttribute(new RawAttribute("Code", contents)));
    }

    static ClassBuilder header(int version, int access, String superName, String... interfaces) {
        return of(version).with(writer -> writer.visit(version, access, "A", null, superName, interfaces));
    }

    static void pool(String part, int version, Consumer<ClassWriter> entry) {
        refused(part, of(version).with(entry));
    }

    static void testTheFileAsAWhole() {
        byte[] whole = any().field("f I").method("static m()V", "return").bytes();
        for (int length = 0; length < whole.length; length++) {
            refused("", Arrays.copyOf(whole, length));
        }
        refused("Truncated class file", Arrays.copyOf(whole, whole.length - 1));
        refused("Extra bytes at the end of class file A", Arrays.copyOf(whole, whole.length + 1));
        refused("Incompatible magic value 16693950 in class file A", patched(0, 0));
    }

    static void unsupported(String part, int major, int minor) {
        byte[] bytes = of(minor << 16 | major).bytes();
        Check.contains(part, Check.throwsExactly(UnsupportedClassVersionError.class, () -> define(bytes)).getMessage());
    }

    static void testVersions() {
        for (int major = 45; major <= 61; major++) {
            accepted(of(major));
        }
        accepted(of(7 << 16 | 55));
        unsupported("A (class file version 44.0) was compiled with an invalid major version", 44, 0);
        unsupported("(class file version 62.0), this version of the Java Runtime only recognizes class file versions "
                + "up to 61.0", 62, 0);
        unsupported("was compiled with an invalid non-zero minor version", 56, 1);
        unsupported("was compiled with preview features that are unsupported", 60, 65535);
        unsupported("Preview features are not enabled for A", 61, 65535);
    }

    static void testConstantPool() {
        refused("Illegal constant pool size 0", patched(9, 0));
        refused("Unknown constant tag 2", patched(10, 2));
        refused("Illegal UTF8 string in constant pool", patched(13, 0));
        refused("Invalid constant pool index 2", patched(16, 2));
        pool("Class file version does not support constant tag 16", V1_6, writer -> writer.newMethodType("()V"));
        pool("Unknown constant tag 19", V17, writer -> writer.newModule("m"));
        pool("Illegal class name \"a.b\"", V17, writer -> writer.newClass("a.b"));
        pool("Illegal field name \"a;\"", V17, writer -> writer.newField("A", "a;", "I"));
        pool("Field \"f\" in class A has illegal signature \"()V\"", V17, writer -> writer.newField("A", "f", "()V"));
        pool("Method \"m\" in class A has illegal signature \"I\"", V17, writer -> writer.newMethod("A", "m", "I", false));
        pool("Bad method name", V17, writer -> writer.newMethod("A", "<clinit>", "()V", false));
        pool("illegal signature \"(\"", V17, writer -> writer.newMethodType("("));
        pool("Bad constructor name", V17, writer -> writer.newHandle(H_NEWINVOKESPECIAL, "A", "m", "()V", false));
        pool("Bad method name", V17, writer -> writer.newHandle(H_INVOKEVIRTUAL, "A", "<init>", "()V", false));
        pool("Invalid constant pool index", V1_7, writer -> writer.newHandle(H_INVOKESTATIC, "A", "m", "()V", true));
        Handle bootstrap = new Handle(H_INVOKESTATIC, "A", "m", "()V", false);
        pool("does not support constant tag 17", V10, writer -> writer.newConstantDynamic("c", "I", bootstrap));
        pool("illegal signature \"I\"", V17, writer -> writer.newInvokeDynamic("c", "I", bootstrap));
    }

    static void testClassHeader() {
        String object = "java/lang/Object";
        refused("Illegal class modifiers in class A: 0x410", header(V17, ACC_FINAL | ACC_ABSTRACT, object));
        refused("Illegal class modifiers in class A: 0x200", header(V1_6, ACC_INTERFACE, object));
        refused("Illegal class modifiers", header(V1_5, ACC_ANNOTATION, object));
        Check.equal(ACC_INTERFACE | ACC_ABSTRACT, accepted(header(V1_4, ACC_INTERFACE | ACC_SUPER, object)).getModifiers());
        accepted(header(V1_8, ACC_MODULE, object));
        Check.throwsExactly(NoClassDefFoundError.class, "A is not a class because access_flag ACC_MODULE is set",
                () -> define(header(V9, ACC_MODULE, object).bytes()));
        refused("Invalid superclass index 0", header(V17, 0, null));
        refused("Bad superclass name", header(V17, 0, "[I"));
        refused("Interfaces must have java.lang.Object as superclass",
                header(V17, ACC_INTERFACE | ACC_ABSTRACT, "java/lang/Number"));
        refused("Bad interface name", header(V17, 0, object, "[I"));
        refused("Duplicate interface name \"java/util/Set\"", header(V17, 0, object, "java/util/Set", "java/util/Set"));
    }

    static void testFields() {
        refused("Illegal field modifiers in class A: 0x3", any().field("public private f I"));
        refused("Illegal field modifiers", any().field("final volatile f I"));
        refused("Illegal field modifiers", new ClassBuilder("interface A").field("public static f I"));
        refused("Illegal field name \"a/b\"", any().field("a/b I"));
        refused("has illegal signature \"V\"", any().field("f V"));
        refused("", any().field("f " + "[".repeat(256) + "I"));
        refused("Duplicate field name \"f\" with signature \"I\"", any().field("f I").field("g I").field("static f I"));
        refused("Duplicate field name \"f\" with signature \"Ljava.lang.Object;\"",
                any().field("f Ljava/lang/Object;").field("f Ljava/lang/Object;"));
        accepted(any().field("f I").field("f J"));
        refused("Inconsistent constant value type", any().field("static f J", 1));
        refused("Bad string initial value", any().field("static f Ljava/lang/Object;", "text"));
        accepted(any().field("f J", 1));
    }

    static void testMethods() {
        for (String modifiers : new String[] {"public protected native", "abstract final", "abstract private",
            "abstract static", "abstract native", "abstract synchronized"}) {
            refused("Method m in class A has illegal modifiers", any().method(modifiers + " m()V"));
        }
        accepted(of(V1_4).method("abstract synchronized m()V"));
        accepted(any().method("abstract strict m()V"));
        refused("illegal modifiers: 0xC00", of(V16).method("abstract strict m()V"));
        refused("illegal modifiers", any().method("static <init>()V", "return"));
        refused("illegal modifiers", new ClassBuilder(V1_7, "interface A").method("public static m()V", "return"));
        refused("illegal modifiers", new ClassBuilder("interface A").method("abstract m()V"));
        refused("Interface cannot have a method named <init>", new ClassBuilder("interface A").constructor());
        refused("Illegal method name \"<m>\"", any().method("abstract <m>()V"));
        refused("has illegal signature \"()I\"", any().method("<init>()I", "return; maxs 0 1"));
        refused("Duplicate method name \"m\" with signature \"()V\"", any().method("native m()V").method("native m()V"));
        refused("Duplicate method name \"m\" with signature \"()Ljava.lang.Object;\"",
                any().method("native m()Ljava/lang/Object;").method("native m()Ljava/lang/Object;"));
        accepted(any().method("static native m(" + "J".repeat(127) + "I)V"));
        refused("Too many arguments in method signature", any().method("native m(" + "J".repeat(127) + "I)V"));
        refused("Absent Code attribute", any().method("m()V"));
        refused("Code attribute in native or abstract methods", any().method("static native m()V", "return"));
    }

    static void testAnOldInitializerIsStaticWhateverItsFlags() throws Throwable {
        String body = "ldc 7; putstatic A.f I; return; maxs 1 0";
        ClassBuilder old = of(V1_6).field("static f I").method("public native <clinit>()V", body)
                .method("static get()I", "getstatic A.f I; ireturn; maxs 1 0");
        Check.equal(7, Loader.call(accepted(old), "get"));
        refused("Method <clinit> is not static", of(V1_7).method("<clinit>()V", body));
        refused("illegal signature", of(V1_7).method("static <clinit>(I)V", "return; maxs 0 1"));
    }

    static void testCode() {
        String body = "0000 0001 { 00 b1 } ";
        accepted(code(V17, body + "0000 0001 'Unknown { 01 02 }"));
        refused("Arguments can't fit into locals", code(V17, "0000 0000 { b1 } 0000 0000"));
        refused("Invalid method Code length 0", code(V17, "0000 0001 { } 0000 0000"));
        refused("Invalid method Code length 65536", code(V17, "0000 0001 { " + "00".repeat(65536) + " } 0000 0000"));
        refused("length", code(V17, body + "0000 0000 00"));
        refused("Illegal exception table range", code(V17, body + "0001 0001 0001 0000 0000 0000"));
        refused("Illegal exception table range", code(V17, body + "0001 0000 0003 0000 0000 0000"));
        refused("Illegal exception table handler", code(V17, body + "0001 0000 0002 0002 0000 0000"));
        refused("Catch type in exception table has bad constant type", code(V17, body + "0001 0000 0002 0000 'A 0000"));
        String twoMaps = body + "0000 0002 'StackMapTable { 0000 } 'StackMapTable { 0000 }";
        refused("Multiple StackMapTable attributes", code(V1_6, twoMaps));
        accepted(code(V1_5, twoMaps));
    }

    static void testDebugTables() {
        String one = "0000 0001 { 00 b1 } 0000 0001 ";
        String row = " 0000 0002 'i 'I 0000";
        refused("Invalid pc in LineNumberTable", code(V17, one + "'LineNumberTable { 0001 0002 0001 }"));
        refused("LineNumberTable attribute", code(V17, one + "'LineNumberTable { 0002 0000 0001 }"));
        String table = one + "'LocalVariableTable { ";
        refused("Invalid start_pc 2 in LocalVariableTable", code(V17, table + "0001 0002 0000 'i 'I 0000 }"));
        refused("Invalid length 3 in LocalVariableTable", code(V17, table + "0001 0000 0003 'i 'I 0000 }"));
        refused("Invalid index 0 in LocalVariableTable", code(V17, table + "0001 0000 0002 'i 'J 0000 }"));
        refused("Illegal field name \"a.b\"", code(V17, table + "0001 0000 0002 'a.b 'I 0000 }"));
        refused("Duplicated LocalVariableTable attribute entry for 'i'", code(V1_5, table + "0002" + row + row + " }"));
        accepted(code(V1_4, table + "0002" + row + row + " }"));
        refused("LVTT entry for 'j' in class file A does not match any LVT entry", code(V17, "0000 0001 { 00 b1 } 0000 "
                + "0002 'LocalVariableTypeTable { 0001 0000 0002 'j 'TT; 0000 } 'LocalVariableTable { 0001" + row + " }"));
    }

    static void testClassAttributes() {
        refused("Wrong SourceFile attribute length", attribute(V17, "SourceFile", "'A.java 00"));
        refused("SourceFile attribute", attribute(V17, "SourceFile", "#A"));
        refused("Multiple SourceFile attributes",
                attribute(V17, "SourceFile", "'A.java").with(writer -> writer.visitSource("A.java", null)));
        refused("Deprecated", attribute(V17, "Deprecated", "00"));
        refused("EnclosingMethod", attribute(V17, "EnclosingMethod", "#B 0000 00"));
        refused("Class is both outer and inner class", attribute(V17, "InnerClasses", "0001 #A #A 'A 0000"));
        refused("Outer class is an array class", attribute(V17, "InnerClasses", "0001 #A #[I 'A 0000"));
        refused("Duplicate entry in InnerClasses", attribute(V17, "InnerClasses", "0002 #A #B 'A 0000 #A #B 'A 0000"));
        refused("Conflicting", attribute(V17, "NestHost", "#B").with(writer -> writer.visitNestMember("C")));
        refused("bootstrap", attribute(V17, "BootstrapMethods", "0001 =7 0000"));
        refused("Illegal field name", attribute(V17, "Record", "0001 'a.b 'I 0000"));
        refused("PermittedSubclasses attribute in final class",
                new ClassBuilder("final class A")
                        .with(writer -> writer.visitAttribute(new RawAttribute("PermittedSubclasses", "0001 #B"))));
    }

    static void testCircularInnerClassesAreIgnored() {
        Class<?> defined = accepted(attribute(V17, "InnerClasses", "0002 #A #B 'Inner 0000 #B #A 'B 0000"));
        Check.equal(null, defined.getDeclaringClass());
    }

    static void testAttributesNewerThanTheFileAreIgnored() {
        String[] names = {"Signature", "BootstrapMethods", "NestHost", "NestMembers", "Record", "PermittedSubclasses"};
        int[] versions = {V1_5, V1_7, V11, V11, V16, V17};
        for (int i = 0; i < names.length; i++) {
            refused("", attribute(versions[i], names[i], "ffff"));
            Check.equal(0, accepted(attribute(versions[i] - 1, names[i], "ffff")).getTypeParameters().length);
        }
    }
}
