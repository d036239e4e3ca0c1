package apps;

import java.util.Random;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.tool.Grammar;
import support.Parallel;
import support.Report;
import support.Resources;
import support.Text;

/** ANTLR analyses Script.g4 and parses generated programs with it. Scale: programs of 20 functions. */
public final class Antlr {
    private static final String[] OPERATORS = {" + ", " - ", " * ", " / ", " < ", " == ", " && ", " || "};

    public static void main(String[] args) throws Exception {
        Grammar grammar = new Grammar(Resources.text("Script.g4"));
        int startRule = grammar.getRule("program").index;
        Report.result("trees", Parallel.run(Integer.parseInt(args[0]), seed -> {
            String program = program(new Random(seed));
            ParserInterpreter parser;
            synchronized (grammar) {
                parser = grammar.createParserInterpreter(
                    new CommonTokenStream(grammar.createLexerInterpreter(CharStreams.fromString(program))));
            }
            parser.setErrorHandler(new BailErrorStrategy());
            return parser.parse(startRule).toStringTree(parser).hashCode();
        }));
    }

    private static String program(Random random) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 20; i++) {
            text.append("/* " + Text.words(random, 4) + " */ def f" + i + "(a, b) {" + statement(random, 2) + "}\n");
        }
        return text.toString();
    }

    private static String statement(Random random, int depth) {
        String value = expression(random, 3);
        return switch (random.nextInt(depth == 0 ? 2 : 5)) {
            case 0 -> Text.word(random) + " = " + value + ";";
            case 1 -> "return " + value + ";";
            case 2 -> "while (" + value + ") " + statement(random, depth - 1);
            case 3 -> "if (" + value + ") {" + statement(random, depth - 1) + "} else " + statement(random, depth - 1);
            default -> "{" + statement(random, depth - 1) + statement(random, depth - 1) + "}";
        };
    }

    private static String expression(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 9)) {
            case 0 -> Text.word(random);
            case 1 -> Integer.toString(random.nextInt(1000));
            case 2 -> '"' + Text.word(random) + '"';
            case 3 -> Text.word(random) + "(" + expression(random, depth - 1) + ", b.size)";
            case 4 -> "(" + expression(random, depth - 1) + ")";
            default -> expression(random, depth - 1) + OPERATORS[random.nextInt(OPERATORS.length)]
                + expression(random, depth - 1);
        };
    }
}
