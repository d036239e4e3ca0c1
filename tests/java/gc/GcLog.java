package gc;

import java.util.Arrays;
import java.util.regex.Pattern;
import support.Child;

/** The output of a child that ran a {@link Workload} with all of the collector's logging on. */
record GcLog(String text) {
    static Child launch(String options, String workload) throws Exception {
        return Child.run((options + " " + Workload.class.getName() + " " + workload).trim().split(" +"));
    }

    static GcLog of(String options, String workload) throws Exception {
        return new GcLog(launch("-Xlog:gc*=trace " + options, workload).exits(0).stdout);
    }

    /** The number in the pattern's group, at each match. */
    long[] numbers(String regex) {
        return Pattern.compile(regex).matcher(text).results().mapToLong(match -> Long.parseLong(match.group(1))).toArray();
    }

    long most(String regex) {
        return Arrays.stream(numbers(regex)).max().orElse(-1);
    }

    /** Counts pauses whose name starts like this, as in "Young" or "Full (System". */
    int pauses(String name) {
        return numbers("GC\\((\\d+)\\) Pause " + Pattern.quote(name) + ".*ms").length;
    }

    long largestNurseryMegabytes() {
        return Math.round(most("Eden: (\\d+)K") / 1024.0);
    }

    long oldestAge() {
        return most("- age +(\\d+):");
    }
}
