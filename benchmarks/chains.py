"""Whole solutions by steps in turn, and scrambles of last layers."""

import statistics

from common import FEWEST, from_file, instance_options, timed

import fewest

if __name__ == "__main__":
    parser = instance_options(__doc__, count=20)
    parser.add_argument("--steps", default="eo:any,dr,htr,solved")
    parser.add_argument("--seconds", type=float, nargs="*", default=[1, 10])
    parser.add_argument("--no-niss", action="store_true")
    options = parser.parse_args()
    solver = fewest.Solver("3x3x3", steps=options.steps, niss=not options.no_niss)
    solver.build_tables()
    cubes = (
        from_file(options, "3x3x3").values()
        if options.file
        else solver.generate(options.count, seed=options.seed)
    )
    for seconds in options.seconds:
        solutions = [solver.solve(cube, time_limit=seconds) for cube in cubes]
        print(
            f"{len(solutions)} cubes in {seconds:g} s: {statistics.mean(each.length for each in solutions):.2f} moves; "
            f"the longest search took {max(each.seconds for each in solutions):.2f} s"
        )
    run = timed(
        *FEWEST,
        "generate",
        "--solved",
        "f2l",
        "--format",
        "scramble",
        "--count",
        1000,
        "--seed",
        options.seed,
    )
    length = statistics.mean(len(line.split()) for line in run.output.splitlines())
    print(
        f"1,000 scrambles of last layers: {run.seconds:.1f} s for the whole process, {length:.1f} moves each"
    )
