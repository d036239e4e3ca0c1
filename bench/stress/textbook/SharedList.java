package textbook;

import java.util.ArrayList;
import java.util.List;
import java.util.Vector;
import support.Race;

/** The race is on plain fields, inside the JDK's ArrayList. */
public final class SharedList {
    public static void main(String[] arguments) throws Exception {
        List<String> list = Race.isRepaired(arguments) ? new Vector<>() : new ArrayList<>();
        Race.run(() -> list.add("a"), () -> list.add("b"));
        Race.check(list.contains("a") && list.contains("b"), "an element was lost");
    }
}
