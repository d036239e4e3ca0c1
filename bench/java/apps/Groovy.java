package apps;

import groovy.lang.Closure;
import groovy.lang.GroovyShell;
import support.Parallel;
import support.Report;
import support.Resources;

/** Groovy compiles payroll.groovy and runs it: dynamic calls through invokedynamic. Scale: payrolls. */
public final class Groovy {
    public static void main(String[] args) throws Exception {
        Closure<?> job = (Closure<?>) new GroovyShell().evaluate(Resources.text("payroll.groovy"));
        Report.result("payrolls", Parallel.run(Integer.parseInt(args[0]), seed -> (Integer) job.call(seed)));
    }
}
