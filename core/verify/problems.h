/* Every built-in problem: PROBLEM(x) stands for x_problem. */
/* device layer */
PROBLEM(arithmetic)

/* transport */
PROBLEM(transport)
PROBLEM(continuous)

/* PIV */
PROBLEM(piv)
