// Parses, differentiates and evaluates expressions. The harness adds a package line.
sealed trait Expr
final case class Num(value: Int) extends Expr
case object X extends Expr
final case class Op(sign: Char, left: Expr, right: Expr) extends Expr

final case class Parser[+A](run: List[Char] => Option[(A, List[Char])]) {
  def flatMap[B](next: A => Parser[B]): Parser[B] = Parser(run(_).flatMap { case (a, rest) => next(a).run(rest) })
  def map[B](f: A => B): Parser[B] = flatMap(a => Parser(rest => Some((f(a), rest))))
  def |[B >: A](other: => Parser[B]): Parser[B] = Parser(text => run(text).orElse(other.run(text)))
}

object Calculator {
  def oneOf(signs: String): Parser[Char] = Parser {
    case sign :: rest if signs.contains(sign) => Some((sign, rest))
    case _ => None
  }

  def chain(signs: String, operand: => Parser[Expr]): Parser[Expr] = {
    def more(left: Expr): Parser[Expr] =
      (for (sign <- oneOf(signs); right <- operand; all <- more(Op(sign, left, right))) yield all) |
        Parser(rest => Some((left, rest)))
    operand.flatMap(more)
  }

  def atom: Parser[Expr] = oneOf("x").map(_ => X) | oneOf("0123456789").map(digit => Num(digit.asDigit)) |
    (for (_ <- oneOf("("); inner <- sum; _ <- oneOf(")")) yield inner)
  def sum: Parser[Expr] = chain("+-", chain("*", atom))

  def at[N](expr: Expr, x: N)(using numbers: Numeric[N]): N = expr match {
    case Num(value) => numbers.fromInt(value)
    case X => x
    case Op('+', left, right) => numbers.plus(at(left, x), at(right, x))
    case Op('-', left, right) => numbers.minus(at(left, x), at(right, x))
    case Op(_, left, right) => numbers.times(at(left, x), at(right, x))
  }

  def derived(expr: Expr): Expr = expr match {
    case Num(_) => Num(0)
    case X => Num(1)
    case Op('*', left, right) => Op('+', Op('*', derived(left), right), Op('*', left, derived(right)))
    case Op(sign, left, right) => Op(sign, derived(left), derived(right))
  }

  def main(args: Array[String]): Unit =
    for ((expr, order) <- LazyList.iterate(sum.run("(x+3)*(x-2)*x-7".toList).get._1)(derived).take(4).zipWithIndex)
      println(s"$order: ${(1 to 5).map(x => at(expr, BigInt(x))).mkString(", ")}")
}
