package apps;

import java.util.Random;
import org.sat4j.core.VecInt;
import org.sat4j.minisat.SolverFactory;
import org.sat4j.specs.ContradictionException;
import org.sat4j.specs.ISolver;
import support.Checksum;
import support.Parallel;
import support.Report;

/** Sat4j solves random 3-SAT and graph colouring, at densities where some have no solution. Scale: problems. */
public final class Sat4j {
    private static final int VARIABLES = 130;
    private static final int CLAUSES = 554;
    private static final int VERTICES = 70;
    private static final int EDGES = 300;
    private static final int COLOURS = 4;

    public static void main(String[] args) throws Exception {
        Report.result("solutions", Parallel.run(Integer.parseInt(args[0]), seed -> {
            ISolver solver = SolverFactory.newDefault();
            if (seed % 2 == 0) {
                addRandomClauses(solver, new Random(seed));
            } else {
                addColouring(solver, new Random(seed));
            }
            Checksum solution = new Checksum();
            if (solver.isSatisfiable()) {
                for (int literal : solver.model()) {
                    solution.add(literal);
                }
            }
            // The count shows that every VM made the same search.
            return solution.add(solver.getStat().get("conflicts").longValue()).value();
        }));
    }

    private static void addRandomClauses(ISolver solver, Random random) throws ContradictionException {
        solver.newVar(VARIABLES);
        for (int i = 0; i < CLAUSES; i++) {
            VecInt clause = new VecInt();
            while (clause.size() < 3) {
                int variable = 1 + random.nextInt(VARIABLES);
                if (!clause.contains(variable) && !clause.contains(-variable)) {
                    clause.push(random.nextBoolean() ? variable : -variable);
                }
            }
            solver.addClause(clause);
        }
    }

    private static void addColouring(ISolver solver, Random random) throws ContradictionException {
        solver.newVar(VERTICES * COLOURS);
        for (int vertex = 0; vertex < VERTICES; vertex++) {
            VecInt choices = new VecInt();
            for (int colour = 0; colour < COLOURS; colour++) {
                choices.push(has(vertex, colour));
            }
            solver.addExactly(choices, 1);
        }
        for (int i = 0; i < EDGES; i++) {
            int from = random.nextInt(VERTICES);
            int to = (from + 1 + random.nextInt(VERTICES - 1)) % VERTICES;
            for (int colour = 0; colour < COLOURS; colour++) {
                solver.addClause(new VecInt(new int[] {-has(from, colour), -has(to, colour)}));
            }
        }
    }

    private static int has(int vertex, int colour) {
        return 1 + vertex * COLOURS + colour;
    }
}
