package apps;

import clojure.lang.IFn;
import support.Parallel;
import support.Report;
import support.Resources;

/** Clojure boots, compiles ledger.clj and runs it: persistent collections and lazy sequences. Scale: ledgers. */
public final class Clojure {
    public static void main(String[] args) throws Exception {
        IFn job = (IFn) clojure.java.api.Clojure.var("clojure.core/load-string").invoke(Resources.text("ledger.clj"));
        Report.result("ledgers", Parallel.run(Integer.parseInt(args[0]), seed -> (Long) job.invoke(seed)));
    }
}
