package threads;

import static support.Check.equal;

import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** A loop without calls stops for a collection, whichever instruction closes it. A missing poll hangs this test. */
public class SafepointTest {
    public static volatile int running;
    public static volatile int entered;

    public static void main(String[] args) {
        Check.run(SafepointTest.class, args);
    }

    /** The loop, in which FLAG reads {@code running}, keeps an array in a local and then returns its length. */
    static void collectDuring(String loop) throws Exception {
        String code = "bipush 7; newarray int; astore 0\n" + loop.replace("FLAG",
                "iconst_1; putstatic threads/SafepointTest.entered I; getstatic threads/SafepointTest.running I")
                + "\nout: aload 0; arraylength; ireturn";
        Class<?> spinner = new ClassBuilder(49, "class Spinner").method("static run()I", code).load();
        running = 1;
        entered = 0;
        Thread thread = Threads.start(() -> equal(7, Loader.call(spinner, "run")));
        Check.eventually("the loop is entered", () -> entered == 1);
        System.gc();
        Check.contains("Spinner.run", java.util.Arrays.toString(thread.getStackTrace()));
        running = 0;
        thread.join();
    }

    static void testJumps() throws Exception {
        collectDuring("loop: FLAG; ifeq out; goto loop");
        collectDuring("loop: FLAG; ifne loop");
        collectDuring("loop: FLAG; iconst_1; if_icmpeq loop");
        collectDuring("loop: FLAG; i2l; lconst_0; lcmp; ifgt loop");
        collectDuring("loop: FLAG; i2d; dconst_0; dcmpl; ifgt loop");
        collectDuring("loop: FLAG; ifeq out; aload 0; ifnonnull loop");
        collectDuring("iconst_0; istore 1; loop: FLAG; ineg; istore 1; iinc 1 1; iload 1; iconst_1; if_icmplt loop");
    }

    static void testSwitches() throws Exception {
        collectDuring("loop: FLAG; tableswitch 0 loop out");
        collectDuring("loop: FLAG; lookupswitch out 1 loop");
    }

    static void testSubroutines() throws Exception {
        collectDuring("goto loop; body: astore 1; ret 1; loop: jsr body; FLAG; ifne loop");
    }

    static void testRethrowToAnEarlierHandler() throws Exception {
        collectDuring("""
                catch loop out loop
                new java/lang/Error; dup; invokespecial java/lang/Error.<init>()V
                loop: astore 1; FLAG; ifeq out; aload 1; athrow""");
    }
}
