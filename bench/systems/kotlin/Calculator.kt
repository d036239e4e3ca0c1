// Parses, differentiates and evaluates expressions. The harness adds a package line.
sealed interface Expr
data class Num(val value: Long) : Expr
data object X : Expr
data class Op(val sign: Char, val left: Expr, val right: Expr) : Expr

class Parser(text: String) {
    private val tokens = ArrayDeque(Regex("""\d+|\S""").findAll(text).map { it.value }.toList())

    private inline fun chain(signs: String, operand: () -> Expr): Expr {
        var left = operand()
        while (tokens.firstOrNull()?.let { it in signs } == true) left = Op(tokens.removeFirst()[0], left, operand())
        return left
    }

    private fun atom(): Expr = when (val token = tokens.removeFirst()) {
        "x" -> X
        "(" -> sum().also { tokens.removeFirst() }
        else -> Num(token.toLong())
    }

    fun sum(): Expr = chain("+-") { chain("*", ::atom) }
}

fun Expr.at(x: Long): Long = when (this) {
    is Num -> value
    X -> x
    is Op -> mapOf<Char, (Long, Long) -> Long>('+' to Long::plus, '-' to Long::minus, '*' to Long::times)
        .getValue(sign)(left.at(x), right.at(x))
}

fun Expr.derived(): Expr = when (this) {
    is Num -> Num(0)
    X -> Num(1)
    is Op -> if (sign == '*') Op('+', copy(left = left.derived()), copy(right = right.derived()))
    else Op(sign, left.derived(), right.derived())
}

fun main() {
    val derivatives = sequence {
        var expr = Parser("(x + 3) * (x - 2) * x - 7").sum()
        while (true) yield(expr.also { expr = it.derived() })
    }
    derivatives.take(4).forEachIndexed { order, expr -> println("$order: ${(1L..5L).associateWith(expr::at)}") }
}
