// stress-interval: 20000
package bytecode;

import static support.Check.equal;

import java.util.Arrays;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** JVMS 4.11: methods and classes as large as the format allows. */
public class LimitsTest {
    public static void main(String[] args) {
        Check.run(LimitsTest.class, args);
    }

    static Object run(String code, int argument) throws Throwable {
        return Loader.call(new ClassBuilder("class Large").method("static run(I)I", code).load(), "run", argument);
    }

    static void testWideFormsOfEveryType() throws Throwable {
        equal(5 + 1 + 2 + 1 + 4 + 32767 - 32768 - 129, run("""
                iload 0; istore 256; lconst_1; lstore 257; fconst_2; fstore 259; dconst_1
                dstore 260; ldc 'four; astore 262
                iinc 256 32767; iinc 256 -32768; iinc 256 -129
                iload 256; lload 257; l2i; iadd; fload 259; f2i; iadd; dload 260; d2i; iadd
                aload 262; invokevirtual java/lang/String.length()I; iadd; ireturn""", 5));
    }

    static void testLastOf65535Locals() throws Throwable {
        ClassBuilder large = new ClassBuilder("class Large").method("static run(I)I", """
                iload 0; newarray long; astore 65534; lconst_1; lstore 65532; iload 0; istore 32768
                iload 0; invokestatic java/lang/Math.abs(I)I; invokestatic java/lang/System.gc()V
                aload 65534; arraylength; iadd; lload 65532; l2i; iadd; iload 32768; iadd; ireturn""");
        equal(22, Loader.call(large.load(), "run", 7));
    }

    static void testAllLocalsAndAllStackDeclaredAtOnce() throws Throwable {
        ClassBuilder large = new ClassBuilder(61, 0, "class Large").method("static run(I)I", """
                iload 0; istore 65534; iload 65534; iload 0; iadd; iload 0
                invokestatic java/lang/Math.max(II)I; ireturn
                maxs 65535 65535""");
        support.Threads.start(16 << 20, () -> equal(14, Loader.call(large.load(), "run", 7))).join();
    }

    static void testDeepOperandStack() throws Throwable {
        equal(3 * 4000, run("iload 0; ".repeat(4000) + "iinc 0 1; " + "iadd; ".repeat(3999) + "ireturn", 3));
    }

    static void testManyLiveReferences() throws Throwable {
        StringBuilder code = new StringBuilder();
        for (int i = 1; i <= 300; i++) {
            code.append("sipush ").append(i).append("; newarray byte; dup; astore ").append(i).append("\n");
        }
        code.append("invokestatic java/lang/System.gc()V; iconst_0\n");
        for (int i = 1; i <= 300; i++) {
            code.append("swap; arraylength; iadd; aload ").append(i).append("; arraylength; iadd\n");
        }
        equal(300 * 301, run(code + "ireturn", 0));
    }

    static void testCodeOf65535Bytes() throws Throwable {
        equal(21844, run("iinc 0 1; ".repeat(21844) + "nop; iload 0; ireturn", 0));
    }

    static void testFarBranchesAndHandlers() throws Throwable {
        equal(3 * 15000, run("catch loop handler handler; iconst_0; istore 1; loop: iload 0; ifeq done; "
                + "iinc 1 1; ".repeat(15000)
                + "iinc 0 -1; goto loop; done: aconst_null; athrow; handler: iload 1; ireturn", 3));
    }

    static void testThousandsOfBlocks() throws Throwable {
        StringBuilder code = new StringBuilder("iconst_0; istore 1; goto b3000; b0: iload 1; ireturn\n");
        for (int i = 1; i <= 3000; i++) {
            code.append("b").append(i).append(": iinc 1 2; goto b").append(i - 1).append("\n");
        }
        equal(6000, run(code.toString(), 0));
    }

    static void test255ArgumentSlots() throws Throwable {
        StringBuilder weigh = new StringBuilder("iconst_0\n");
        StringBuilder push = new StringBuilder();
        Object[] arguments = new Object[255];
        int expected = 0;
        for (int i = 0; i < 255; i++) {
            weigh.append("bipush 31; imul; iload ").append(i).append("; iadd\n");
            push.append("sipush ").append(i * 3).append("\n");
            arguments[i] = i * 3;
            expected = expected * 31 + i * 3;
        }
        String ints = "(" + "I".repeat(255) + ")I";
        String longs = "(" + "J".repeat(127) + ")J";
        String objects = "(" + "Ljava/lang/Object;".repeat(255) + ")Ljava/lang/Object;";
        Class<?> large = new ClassBuilder("class Large").constructor()
                .method("static weigh" + ints, weigh + "ireturn")
                .method("static callWeigh()I", push + "invokestatic Large.weigh" + ints + "; ireturn")
                .method("lastLong" + longs, "lload 253; lreturn")
                .method("static callLastLong()J",
                "new Large; dup; invokespecial Large.<init>()V; " + "lconst_0; ".repeat(126)
                        + "ldc -9L; invokevirtual Large.lastLong" + longs + "; lreturn")
                .method("static lastObject" + objects, "invokestatic java/lang/System.gc()V; aload 254; areturn")
                .load();
        equal(expected, Loader.call(large, "callWeigh"));
        equal(expected, Loader.call(large, "weigh", arguments));
        equal(-9L, Loader.call(large, "callLastLong"));
        equal(762, Loader.call(large, "lastObject", arguments));
    }

    static void testThousandsOfFieldsMethodsAndConstants() throws Throwable {
        ClassBuilder large = new ClassBuilder("class Large").constructor();
        for (int i = 0; i < 9000; i++) {
            large.field("f" + i + " J");
        }
        for (int i = 0; i < 1000; i++) {
            large.method("public m" + i + "()I", "ldc " + (100_000 + i) + "; ireturn");
        }
        large.field("last Ljava/lang/String;").method("static run()Ljava/lang/String;", """
                new Large; dup; invokespecial Large.<init>()V; astore 0
                aload 0; aload 0; invokevirtual Large.m999()I; i2l; putfield Large.f8999 J
                aload 0; aload 0; getfield Large.f8999 J; invokestatic java/lang/Long.toString(J)Ljava/lang/String;
                putfield Large.last Ljava/lang/String;
                invokestatic java/lang/System.gc()V; aload 0; getfield Large.last Ljava/lang/String;
                areturn""");
        equal("100999", Loader.call(large.load(), "run"));
    }

    static void testLongestStringConstant() throws Throwable {
        char[] text = new char[65535];
        Arrays.fill(text, 'x');
        for (String constant : new String[] {new String(text), "\0\u00ff\u0800\ud83d\ude00\ud800"}) {
            ClassBuilder large = new ClassBuilder("class Large")
                    .method("static run()Ljava/lang/String;", "ldc $0; areturn", constant);
            Check.that(constant.equals(Loader.call(large.load(), "run")), "the constant reads back");
        }
    }

    static void test255Dimensions() throws Throwable {
        equal(1, run("iconst_1; ".repeat(255) + "multianewarray " + "[".repeat(255) + "I 255; "
                + "iconst_0; aaload; ".repeat(254)
                + "arraylength; ireturn", 0));
    }

    static void testDeepHierarchy() throws Throwable {
        Loader loader = new Loader();
        Class<?>[] chain = new Class<?>[100];
        for (int i = 0; i < chain.length; i++) {
            String parent = i == 0 ? "java/lang/Object" : "C" + (i - 1);
            loader.define(null, new ClassBuilder("interface I" + i).bytes());
            chain[i] = loader.define(null,
                    new ClassBuilder("public class C" + i + " extends " + parent + " implements I" + i)
                    .constructor().method("static is(Ljava/lang/Object;)I", "aload 0; instanceof C" + i
                            + "; aload 0; instanceof I" + i + "; iadd; ireturn").bytes());
        }
        Object middle = chain[50].getConstructor().newInstance();
        for (int i = 0; i < chain.length; i++) {
            equal(i <= 50 ? 2 : 0, Loader.call(chain[i], "is", middle), "instance of class and interface " + i);
        }
    }
}
