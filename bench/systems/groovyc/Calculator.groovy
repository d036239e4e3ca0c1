// Differentiates and evaluates polynomials. The harness adds a package line.
import groovy.transform.CompileStatic
import groovy.transform.Immutable

trait Printable {
    abstract List<Long> getTerms()

    String describe() { terms.withIndex().collect { factor, power -> "${factor}x^$power" }.join(' + ') }
}

@Immutable
@CompileStatic
class Polynomial implements Printable {
    List<Long> terms

    Polynomial multiply(Polynomial other) {
        long[] product = new long[terms.size() + other.terms.size() - 1]
        terms.eachWithIndex { long a, int i -> other.terms.eachWithIndex { long b, int j -> product[i + j] += a * b } }
        new Polynomial(product.toList())
    }

    Polynomial derived() { new Polynomial((1..<terms.size()).collect { int power -> terms[power] * power }) }

    long call(long x) { terms.reverse().inject(0L) { long sum, long factor -> sum * x + factor } }
}

def polynomial = new Polynomial([3L, 1L]) * new Polynomial([-2L, 1L]) * new Polynomial([0L, 1L])
4.times { order ->
    println "$order: ${polynomial.describe()}: ${(1..5).collect { polynomial(it) }}"
    polynomial = polynomial.derived()
}
