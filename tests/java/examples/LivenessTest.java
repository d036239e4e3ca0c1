// flags: -Dexample=@CMAKE_CURRENT_SOURCE_DIR@/../../examples/Liveness.java
// tenure-only
// not-in: stress keep-dead-locals
package examples;

import support.Check;
import support.Child;

/** The liveness example prints what its comment says. */
public class LivenessTest {
    public static void main(String[] args) {
        Check.run(LivenessTest.class, args);
    }

    static void testEveryVariantIsFreed() throws Exception {
        Child.run(System.getProperty("example")).exits(0)
                .stdoutIs("variable in scope: freed\nblock closed: freed\nslot reused by an int: freed\n");
    }

    static void testKeepDeadLocalsFreesOnlyTheReusedSlot() throws Exception {
        Child.run("-XX:+KeepDeadLocals", System.getProperty("example")).exits(0)
                .stdoutIs("variable in scope: kept\nblock closed: kept\nslot reused by an int: freed\n");
    }
}
