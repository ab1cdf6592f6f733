/* Every command, in the order that help lists them: COMMAND(x) stands for x_command. */
/* transport */
COMMAND(transport)

/* piv */
COMMAND(piv)

/* check */
COMMAND(check)

/* trace */
COMMAND(trace)

/* devices */
COMMAND(devices)
COMMAND(verify)

/* about the command */
COMMAND(manual)
COMMAND(completion)
