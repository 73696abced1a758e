/** The probe of DBOS, which is compiled apart because it needs Java 17. */
@NullMarked
package dev.pawl.bench.dbos;

import org.jspecify.annotations.NullMarked;
