// Summarises a seeded payroll by team. The value of the script is the job.
class Employee {
    def name, team, salary

    def pay() { salary + salary.intdiv(10) }
}

return { seed ->
    def random = new Random(seed)
    def staff = (1..100).collect { new Employee(name: "e$it", team: random.nextInt(8), salary: random.nextInt(9000)) }
    staff.findAll { it.salary > 500 }.groupBy { it.team }.sort().collect { team, members ->
        "$team: ${members.sum { it.pay() }} ${members.max { it.salary }.name}"
    }.join('\n').hashCode()
}
