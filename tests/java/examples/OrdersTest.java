// flags: -Dexample=@CMAKE_CURRENT_SOURCE_DIR@/../../examples/Orders.java
// not-in: stress keep-dead-locals
package examples;

import support.Check;
import support.Child;

/** The README's example shows collections, and its sums are right. */
public class OrdersTest {
    public static void main(String[] args) {
        Check.run(OrdersTest.class, args);
    }

    static void testAsInTheReadme() throws Exception {
        Child.run("-Xmx64m", "-Xlog:gc", System.getProperty("example")).exits(0).stderrIs("")
                .stdoutHas("Pause Young").stdoutHas("Pause Full (System.gc())").stdoutHas("""
                        160000 orders from 4 tills
                        bread: 17617382 cents
                        cheese: 17525125 cents
                        coffee: 17655714 cents
                        olives: 17631168 cents
                        tea: 17505356 cents
                        """);
    }
}
