package bytecode;

import static support.Check.equal;

import support.Check;
import support.ClassBuilder;
import support.Loader;

/** An int that is stored or returned as a smaller type is narrowed, though the code has no conversion (JVMS 6.5). */
public class NarrowingTest {
    static final int[] VALUES = {0, 1, 2, 3, -1, -2, 0x80, 0x100, 0x8000, 0x12348081};

    public static void main(String[] args) {
        Check.run(NarrowingTest.class, args);
    }

    static int narrow(char type, int value) {
        return switch (type) {
            case 'Z' -> value & 1;
            case 'B' -> (byte) value;
            case 'C' -> (char) value;
            default -> (short) value;
        };
    }

    /** In the code, @ stands for the type's descriptor, % for its name and # for its array instructions' prefix. */
    static void check(String template) throws Throwable {
        for (String[] type : new String[][] {{"Z", "boolean", "b"}, {"B", "byte", "b"}, {"C", "char", "c"},
                {"S", "short", "s"}}) {
            String code = template.replace("@", type[0]).replace("%", type[1]).replace("#", type[2]);
            Class<?> probe = new ClassBuilder("class Probe").constructor()
                    .field("static shared " + type[0]).field("own " + type[0]).field("volatile watched " + type[0])
                    .method("static pass(I)" + type[0], "iload 0; ireturn")
                    .method("static synchronized passLocked(I)" + type[0], "iload 0; ireturn")
                    .method("static variable(I)I", code.replace("VALUE", "iload 0"))
                    .method("static constant()I", code.replace("VALUE", "ldc 305430658"))
                    .load();
            for (int value : VALUES) {
                equal(narrow(type[0].charAt(0), value), Loader.call(probe, "variable", value),
                    type[1] + " of " + value);
            }
            equal(narrow(type[0].charAt(0), 305430658), Loader.call(probe, "constant"), type[1] + " of a constant");
        }
    }

    static void testStaticField() throws Throwable {
        check("VALUE; putstatic Probe.shared @; getstatic Probe.shared @; ireturn");
    }

    static void testInstanceField() throws Throwable {
        check("new Probe; dup; invokespecial Probe.<init>()V; dup; VALUE; putfield Probe.own @; "
                + "getfield Probe.own @; ireturn");
        check("new Probe; dup; invokespecial Probe.<init>()V; dup; VALUE; putfield Probe.watched @; "
                + "getfield Probe.watched @; ireturn");
    }

    static void testArrayElement() throws Throwable {
        check("iconst_1; newarray %; dup; iconst_0; VALUE; #astore; iconst_0; #aload; ireturn");
    }

    static void testReturn() throws Throwable {
        check("VALUE; invokestatic Probe.pass(I)@; ireturn");
        check("VALUE; invokestatic Probe.passLocked(I)@; ireturn");
    }

    static void testGetterOfAnIntFieldNarrows() throws Throwable {
        ClassBuilder probe = new ClassBuilder("class Probe").constructor().field("wide I")
                .method("final get()B", "aload 0; getfield Probe.wide I; ireturn")
                .method("static two()Z", "iconst_2; ireturn")
                .method("static run()I", """
                        new Probe; dup; invokespecial Probe.<init>()V; dup; sipush 511; putfield Probe.wide I
                        invokevirtual Probe.get()B; invokestatic Probe.two()Z; iadd; ireturn""");
        Class<?> loaded = probe.load();
        equal(-1, Loader.call(loaded, "run"));
        equal(-1, Loader.call(loaded, "run"));
        equal(false, Loader.call(loaded, "two"));
    }
}
