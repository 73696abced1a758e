/** What puts on the show: it reads the orders, starts the processes, kills one and reports. */
@NullMarked
package dev.pawl.demo.stage;

import org.jspecify.annotations.NullMarked;
