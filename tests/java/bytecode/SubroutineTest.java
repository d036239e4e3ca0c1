package bytecode;

import static support.Check.equal;

import support.Check;
import support.ClassBuilder;
import support.Loader;

/** Old class files: jsr and ret, and every version from 45 to 61. */
public class SubroutineTest {
    public static void main(String[] args) {
        Check.run(SubroutineTest.class, args);
    }

    static Object run(String code, int argument) throws Throwable {
        return Loader.call(new ClassBuilder(49, "class Old").method("static run(I)I", code).load(), "run", argument);
    }

    static void testReturnsToEachCaller() throws Throwable {
        equal(14, run("jsr twice; iinc 0 1; jsr twice; iload 0; ireturn; "
                + "twice: astore 1; iload 0; dup; iadd; istore 0; ret 1", 3));
    }

    static void testNestedSubroutines() throws Throwable {
        equal(24, run("""
                jsr outer; jsr outer; iload 0; ireturn
                outer: astore 1; jsr inner; iinc 0 10; jsr inner; ret 1
                inner: astore 2; iinc 0 1; ret 2""", 0));
    }

    static void testInnerSubroutineReturnsForTheOuterOne() throws Throwable {
        equal(1, run("""
                jsr outer; iload 0; ireturn
                outer: astore 1; jsr inner; iinc 0 10; ret 1
                inner: astore 2; iinc 0 1; ret 1""", 0));
    }

    static void testSubroutineLeftByAJump() throws Throwable {
        equal(100, run("loop: jsr body; iload 0; ireturn; "
                + "body: astore 1; iinc 0 1; iload 0; bipush 100; if_icmplt loop; ret 1", 0));
    }

    static void testSubroutineThatNeverReturns() throws Throwable {
        equal(4, run("jsr last; last: pop; iload 0; ireturn", 4));
    }

    static void testOperandsStayBelowTheReturnAddress() throws Throwable {
        equal(12, run("iload 0; jsr add; jsr add; ireturn; add: swap; iconst_5; iadd; swap; astore 0; ret 0", 2));
    }

    static void testFinallyRunsOnBothPaths() throws Throwable {
        String code = """
                catch try end handler
                try: bipush 10; iload 0; idiv; istore 0; end: jsr finally; iload 0; ireturn
                handler: astore 1; jsr finally
                aload 1; instanceof java/lang/ArithmeticException; iload 0; iadd; ireturn
                finally: astore 2; invokestatic java/lang/System.gc()V; iinc 0 100; ret 2""";
        equal(105, run(code, 2));
        equal(101, run(code, 0));
    }

    static void testHandlerInsideASubroutine() throws Throwable {
        equal(2, run("""
                catch try handler handler java/lang/NullPointerException
                jsr body; jsr body; iload 0; ireturn
                body: astore 1; try: aconst_null; athrow; handler: pop; iinc 0 1; ret 1""", 0));
    }

    static void testHandlerOutsideCoversTheSubroutine() throws Throwable {
        equal(7, run("""
                catch try handler handler
                try: jsr body; jsr body; iconst_0; ireturn
                body: astore 1; iinc 0 -1; iconst_1; iload 0; idiv; pop; ret 1
                handler: pop; bipush 7; ireturn""", 2));
    }

    static void testUntouchedSlotHoldsAnIntForOneCallerAndAReferenceForAnother() throws Throwable {
        equal(0x12345679 + 5, run("""
                ldc 305419897; istore 1; jsr collect; iload 1; istore 2
                iload 0; newarray int; astore 1; jsr collect; aload 1; arraylength; iload 2; iadd; ireturn
                collect: astore 3; invokestatic java/lang/System.gc()V; ret 3""", 5));
    }

    static void testWideReturnAndFarJump() throws Throwable {
        equal(1, run("jsr far; iload 0; ireturn; " + "nop; ".repeat(33_000) + "far: astore 300; iinc 0 1; ret 300", 0));
    }

    static void testEveryClassFileVersionRuns() throws Throwable {
        for (int major = 45; major <= 61; major++) {
            int version = major == 45 ? 3 << 16 | 45 : major;
            ClassBuilder old = new ClassBuilder(version, "class Old")
                    .method("static run(I)I", "iload 0; ifeq zero; iload 0; ireturn; zero: iconst_m1; ireturn");
            equal(major, Loader.call(old.load(), "run", major));
        }
    }
}
