package classfile;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import support.Check;
import support.Child;
import support.ClassBuilder;
import support.Loader;
import support.Scratch;

/** The constraints of JVMS 4.9 and 4.10, by type checking in new class files and by inference in old ones. */
public class VerifyTest {
    static final String BAD_TYPE = "Bad type on operand stack";
    static final String SUPER = "aload 0; invokespecial java/lang/Object.<init>()V; ";

    public static void main(String[] args) {
        Check.run(VerifyTest.class, args);
    }

    static void link(ClassBuilder builder, ClassBuilder... others) throws ClassNotFoundException {
        Class.forName(builder.name(), true, new Loader(others).add(builder.name(), builder.bytes()));
    }

    static String firstLine(Throwable error) {
        return String.valueOf(error.getMessage()).split("\n")[0];
    }

    static ClassBuilder method(int version, String header, String code) {
        return new ClassBuilder(version, 0, "class A")
                .field("f I")
                .method(header, code.contains("maxs") ? code : code + "; maxs 6 4");
    }

    /** A method that neither verifier accepts. Version 50 tries both. */
    static void refused(String message, String header, String code) {
        for (int version : new int[] {V1_6, V17}) {
            Throwable error = Check.throwsExactly(VerifyError.class, () -> link(method(version, header, code)));
            Check.equal(message, firstLine(error));
        }
        Check.throwsExactly(VerifyError.class, () -> link(method(V1_4, header, code)));
    }

    static void refused(String message, String code) {
        refused(message, "static m()V", code + (code.contains("return") ? "" : "; return"));
    }

    static void accepted(String header, String code) throws ClassNotFoundException {
        link(method(V17, header, code));
        link(method(V1_4, header, code));
    }

    /** Code given as bytes, with two stack slots and two locals, the first an int. */
    static ClassBuilder raw(int version, String code, String handlers, String frames) {
        String attributes = frames.isEmpty() ? " 0000" : " 0001 'StackMapTable { " + frames + " }";
        RawAttribute attribute = new RawAttribute("Code", "0002 0002 { " + code + " } " + handlers + attributes);
        return new ClassBuilder(version, 0, "class A")
                .with(writer -> writer.visitMethod(ACC_STATIC, "m", "(I)V", null, null).visitAttribute(attribute));
    }

    static void rawRefused(Class<? extends Throwable> type, String message, String code, String handlers, String frames) {
        Check.contains(message, firstLine(Check.throwsExactly(type, () -> link(raw(V17, code, handlers, frames)))));
    }

    static void rawRefused(String message, String code, String frames) {
        rawRefused(VerifyError.class, message, code, "0000", frames);
    }

    static void testTheMessageGivesTheLocation() {
        Throwable error =
                Check.throwsExactly(VerifyError.class, () -> link(method(V17, "static m()V", "fconst_0; ineg; return")));
        Check.contains(BAD_TYPE + "\nException Details:\n  Location:\n    A.m()V @1: ineg\n  Reason:\n    Type float",
                error.getMessage());
    }

    static void testOperandStack() throws Exception {
        refused("Operand stack underflow", "pop");
        refused("Operand stack overflow", "lconst_0; return; maxs 1 0");
        refused("Operand stack overflow", "iconst_0; dup; return; maxs 1 0");
        refused(BAD_TYPE, "iconst_0; fconst_0; iadd");
        refused(BAD_TYPE, "iconst_0; iconst_0; lneg");
        refused(BAD_TYPE, "iconst_0; monitorenter");
        refused(BAD_TYPE, "ldc 'text; athrow");
        for (String split : new String[] {"pop", "dup", "iconst_0; swap", "iconst_0; pop2", "iconst_0; dup_x1",
            "iconst_0; dup2", "iconst_0; iconst_0; dup_x2", "lconst_0; dup2_x1", "iconst_0; lconst_0; dup2_x2"}) {
            refused(BAD_TYPE, "lconst_0; " + split);
        }
        accepted("static m()J", "dconst_0; lconst_0; dup2_x2; pop2; dneg; pop2; fconst_0; dup_x2; fneg; pop; lreturn");
    }

    static void testLocals() throws Exception {
        refused("Bad local variable type", "iload 0");
        refused("Bad local variable type", "fconst_0; fstore 0; iinc 0 1");
        refused("Bad local variable type", "lconst_0; lstore 0; iconst_0; istore 1; lload 0");
        refused("Bad local variable type", "iconst_0; istore 1; lconst_0; lstore 0; iload 1");
        refused("Bad local variable type", "lconst_0; lstore 1; lconst_0; lstore 0; lload 1");
        refused("Local variable table overflow", "lconst_0; lstore 3");
        refused("Local variable table overflow", "aconst_null; astore 300");
        refused("Local variable table overflow", "aload 4");
        refused("get long/double overflows locals", "dload 3");
        accepted("static m(JZ)I", "iload 2; istore 1; iload 1; ireturn");
    }

    static void testArrays() throws Exception {
        refused(BAD_TYPE + " in iaload", "iconst_1; newarray float; iconst_0; iaload");
        refused(BAD_TYPE + " in aaload", "iconst_1; newarray int; iconst_0; aaload");
        refused(BAD_TYPE + " in castore", "iconst_1; newarray short; iconst_0; iconst_0; castore");
        refused(BAD_TYPE + " in arraylength", "ldc 'text; arraylength");
        refused("Illegal new instruction", "new [I");
        refused("Illegal dimension in multianewarray instruction: 2", "iconst_1; iconst_1; multianewarray [I 2");
        refused("Illegal anewarray instruction, array has more than 255 dimensions",
                "iconst_1; anewarray " + "[".repeat(255) + "I");
        accepted("static m([[Z)I", "aload 0; iconst_0; aaload; iconst_0; baload; ireturn");
        accepted("static m()[I", "aconst_null; iconst_0; aaload; areturn");
    }

    static void testReturns() throws Exception {
        refused("Method expects a return value", "static m()I", "return");
        refused("Method does not expect a return value", "static m()V", "iconst_0; ireturn");
        refused("Bad return type", "static m()J", "iconst_0; ireturn");
        refused("Bad return type", "static m([I)[Ljava/lang/Object;", "aload 0; areturn");
        refused("Bad return type", "static m(Ljava/lang/Number;)Ljava/lang/Long;", "aload 0; areturn");
        refused("Control flow falls through code end", "static m()V", "nop");
        accepted("static m(Ljava/lang/String;)Ljava/util/List;", "aload 0; areturn");
        accepted("static m([[I)[Ljava/lang/Cloneable;", "aload 0; areturn");
    }

    static void testInitialization() throws Exception {
        refused("Constructor must call super() or this() before return", "<init>()V", "return");
        refused("Bad <init> method call", "<init>()V", "aload 0; invokespecial java/lang/Number.<init>()V; return");
        refused("Bad operand type when invoking <init>", "<init>()V", SUPER + SUPER + "return");
        refused(BAD_TYPE, "<init>()V", "aload 0; getfield A.f I; pop; " + SUPER + "return");
        refused(BAD_TYPE + " in putfield", "<init>()V", "aload 0; iconst_0; putfield A.g I; " + SUPER + "return");
        accepted("<init>()V", "aload 0; iconst_0; putfield A.f I; " + SUPER + "return");
        refused("Call to wrong <init> method", "new A; invokespecial java/lang/Object.<init>()V");
        refused(BAD_TYPE, "new A; invokevirtual A.hashCode()I");
        refused(BAD_TYPE, "new A; new A; invokespecial A.<init>()V; checkcast A");
        accepted("static m()I", "new A; dup; astore 0; invokespecial A.<init>()V; aload 0; getfield A.f I; ireturn");
    }

    static void testCalls() {
        refused(BAD_TYPE, "iconst_0; lconst_0; invokestatic A.n(JI)V");
        refused(BAD_TYPE, "ldc 'text; invokevirtual A.n()V");
        refused(BAD_TYPE, "ldc 'text; invokespecial java/lang/Object.hashCode()I");
        refused(BAD_TYPE, "fconst_0; putstatic A.s I");
        refused("Illegal call to internal method", "aconst_null; invokevirtual A.<init>()V");
        refused("Bad invokespecial instruction: current class isn't assignable to reference class.",
                "aconst_null; invokespecial java/lang/String.length()I");
        ClassBuilder indirect = new ClassBuilder("abstract class A implements java/util/List")
                .method("m()V", "aload 0; invokespecial java/util/Collection.clear()V interface; return");
        Check.contains("indirect superinterface", firstLine(Check.throwsExactly(VerifyError.class, () -> link(indirect))));
        ClassBuilder early = method(V1_7, "static m()V", "invokestatic I.n()V interface; return");
        Check.contains("Illegal type at constant pool entry", firstLine(Check.throwsExactly(VerifyError.class, () -> link(early))));
    }

    static void testProtectedMembersOfAnotherPackage() throws Exception {
        ClassBuilder base = new ClassBuilder("public class p/Base").field("protected f I")
                .method("protected native n()V").method("protected <init>()V", SUPER + "return");
        for (String use : new String[] {"aload 0; getfield p/Base.f I", "aload 0; iconst_0; putfield p/Base.f I",
            "aload 0; invokevirtual p/Base.n()V", "new p/Base; invokespecial p/Base.<init>()V"}) {
            for (int version : new int[] {V1_5, V17}) {
                ClassBuilder outside = new ClassBuilder(version, "class A extends p/Base").method("static m(Lp/Base;)V", use + "; return");
                Check.contains("Bad access to protected", firstLine(Check.throwsExactly(VerifyError.class, () -> link(outside, base))));
                link(new ClassBuilder(version, "class p/A extends p/Base").method("static m(Lp/Base;)V", use + "; return"), base);
            }
        }
        String cloning = "aload 0; invokevirtual java/lang/Object.clone()Ljava/lang/Object; return";
        refused("Bad access to protected data in invokevirtual", "static m(Ljava/lang/String;)V", cloning);
        accepted("static m([I)V", cloning);
        accepted("static m(LA;)V", cloning);
    }

    static void testMalformedInstructions() {
        rawRefused("Bad instruction", "cb b1", "");
        rawRefused("Bad instruction", "b1 11 00", "");
        rawRefused("Bad instruction: a8", "a8 0003 b1", "");
        rawRefused("Illegal newarray instruction", "03 bc 03 b1", "");
        rawRefused("Illegal constant pool index 999", "b2 03e7 b1", "");
        rawRefused("Illegal type at constant pool entry", "14 =7 b1", "");
        rawRefused("Illegal type at constant pool entry", "bb 'A b1", "");
        rawRefused("Bad lookupswitch instruction", "1a ab 0000 0000001b 00000002 00000001 0000001b 00000001 0000001b b1", "0001 1c");
        Check.throwsExactly(VerifyError.class, () -> link(raw(V1_4, "a7 0001 b1", "0000", "")));
    }

    static void testSwitchPaddingIsFreeFromVersion51() throws Exception {
        String code = "1a ab 0700 0000000b 00000000 b1";
        link(raw(V1_7, code, "0000", "0001 0c"));
        Check.throwsExactly(VerifyError.class, () -> link(raw(V1_6, code, "0000", "0001 0c")));
    }

    static void testFrames() throws Exception {
        String branch = "1a 99 0003 b1";
        link(raw(V17, branch, "0000", "0001 04"));
        link(raw(V17, branch, "0000", "0001 fa 0004"));
        rawRefused("Expecting a stackmap frame at branch target 4", branch, "");
        rawRefused("Expecting a stackmap frame at branch target -1", "a7 ffff", "");
        rawRefused("Inconsistent stackmap frames at branch target 4", branch, "0001 fc 0004 01");
        rawRefused("Inconsistent stackmap frames at branch target 4", branch, "0001 44 01");
        rawRefused("Instruction type does not match stack map", "00 b1", "0001 ff 0001 0001 02 0000");
        rawRefused("Expecting a stack map frame", "b1 b1", "");
        rawRefused("StackMapTable error: bad offset", branch, "0001 02");
        rawRefused(BAD_TYPE, "03 57 b1", "0001 41 00");
        String[][] malformed = {{"reserved frame type", "0001 80 0004"}, {"bad verification type", "0001 44 09"},
            {"bad class index", "0001 44 07 'A"}, {"bad offset for Uninitialized", "0001 44 08 0000"},
            {"bad type array size", "0001 fc 0004 04"}, {"wrong attribute size", "0001 04 00"},
            {"access beyond the end of attribute", "0002 04"}};
        for (String[] row : malformed) {
            rawRefused(ClassFormatError.class, "StackMapTable format error: " + row[0], branch, "0000", row[1]);
        }
    }

    static void testHandlers() throws Exception {
        String storesFloat = "0b 43 00 b1 bf";
        String frame = "0001 44 07 #java/lang/Throwable";
        link(raw(V17, storesFloat, "0001 0000 0002 0004 0000", frame));
        rawRefused(VerifyError.class, "Stack map does not match the one at exception handler 4", storesFloat,
                "0001 0000 0003 0004 0000", frame);
        rawRefused(VerifyError.class, "Stack map does not match the one at exception handler 4", storesFloat,
                "0001 0000 0001 0004 0000", "0001 44 07 #java/lang/Error");
        rawRefused(VerifyError.class, "Catch type is not a subclass of Throwable in exception handler 4", storesFloat,
                "0001 0000 0001 0004 #java/lang/String", frame);
        rawRefused(ClassFormatError.class, "Illegal exception table start_pc 1", "10 00 b1", "0001 0001 0002 0002 0000", "");
        rawRefused(ClassFormatError.class, "Illegal exception table end_pc 1", "10 00 b1", "0001 0000 0001 0002 0000", "");
        rawRefused(ClassFormatError.class, "Illegal exception table handler_pc 1", "10 00 b1", "0001 0000 0002 0001 0000", "");
    }

    static void testAConstructorCannotRetryAFailedSuperCall() {
        ClassBuilder retry = new ClassBuilder("class A")
                .method("<init>()V", "catch from to again; from: " + SUPER + "to: return; again: pop; goto from");
        Check.throwsExactly(VerifyError.class, () -> link(retry));
    }

    static void testOnlyVersion50FallsBackOnInference() throws Throwable {
        String subroutine = "jsr add; jsr add; iload 0; ireturn; add: astore 1; iinc 0 2; ret 1";
        for (int version : new int[] {V1_1, V1_6}) {
            Check.equal(5, Loader.call(method(version, "static m(I)I", subroutine).load(), "m", 1));
        }
        Check.throwsExactly(VerifyError.class, () -> link(method(V1_7, "static m(I)I", subroutine)));
        Check.throwsExactly(VerifyError.class, () -> link(method(V1_6, "static m(I)I", "ret 0")));
        link(raw(V1_6, "1a 99 0003 b1", "0000", "0001 fc 0004 04"));
        Check.throwsExactly(ClassFormatError.class, () -> link(raw(V1_6, "1a 99 0003 b1", "0000", "0001 44 09")));
    }

    static void testClassesAreLoadedOnlyWhenNeeded() throws Exception {
        List<String> requested = new ArrayList<>();
        ClassBuilder user = new ClassBuilder("class A").method("static m(Lp/Optional;)Ljava/lang/Runnable;",
                "aload 0; invokevirtual p/Optional.other()Lp/Other; checkcast p/Third; areturn");
        Class.forName("A", true, new Loader(user) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                requested.add(name);
                return super.loadClass(name, resolve);
            }
        });
        Check.equal(List.of("A", "java.lang.Object", "java.lang.Runnable"), requested);
        for (int version : new int[] {V1_5, V17}) {
            Check.throwsExactly(NoClassDefFoundError.class, "p/Optional",
                    () -> link(method(version, "static m(Lp/Optional;)Ljava/lang/Number;", "aload 0; areturn")));
        }
    }

    static void testAHiddenClassIsKnownByTheNameInItsFile() throws Throwable {
        for (int version : new int[] {V1_5, V17}) {
            byte[] bytes = new ClassBuilder(version, "class classfile/Hidden extends java/lang/Exception").constructor()
                    .method("static make()Ljava/lang/Throwable;",
                            "new classfile/Hidden; dup; invokespecial classfile/Hidden.<init>()V; areturn").bytes();
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            Check.same(hidden, Loader.call(hidden, "make").getClass());
        }
    }

    static void testTheBootPathIsVerifiedOnlyOnRequest() throws Exception {
        ClassBuilder main = new ClassBuilder(V17, 0, "public class A")
                .method("public static main([Ljava/lang/String;)V", "return; maxs 0 1").method("static m()I", "return");
        String jar = Scratch.jar("a.jar", "", Map.of("A.class", main.bytes()));
        Child.run("-cp", jar, "A").exits(1).says("java.lang.VerifyError: Method expects a return value");
        Child.run("-Xbootclasspath/a:" + jar, "A").exits(0);
        Child.run("-Xverify:all", "-Xbootclasspath/a:" + jar, "A").exits(1).says("java.lang.VerifyError");
    }
}
