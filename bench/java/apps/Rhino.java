package apps;

import org.mozilla.javascript.Context;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.Scriptable;
import support.Parallel;
import support.Report;
import support.Resources;

/** Rhino runs routes.js, half of the threads through its interpreter and half as generated classes. Scale: calls. */
public final class Rhino {
    public static void main(String[] args) throws Exception {
        int calls = Integer.parseInt(args[0]);
        String source = Resources.text("routes.js");
        Report.result("routes", Parallel.run(Parallel.THREADS, thread -> {
            try (Context context = Context.enter()) {
                context.setLanguageVersion(Context.VERSION_ES6);
                context.setInterpretedMode(thread % 2 == 0);
                Scriptable scope = context.initStandardObjects();
                context.evaluateString(scope, source, "routes.js", 1, null);
                Function job = (Function) scope.get("job", scope);
                long sum = 0;
                for (int seed = thread; seed < calls; seed += Parallel.THREADS) {
                    sum += (long) Context.toNumber(job.call(context, scope, scope, new Object[] {seed}));
                }
                return sum;
            }
        }));
    }
}
