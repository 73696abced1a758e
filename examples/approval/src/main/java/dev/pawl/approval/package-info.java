/** A batch of paid calls that halts for approval, and goes on in another JVM. Start reading at {@link dev.pawl.approval.Review}. */
@NullMarked
package dev.pawl.approval;

import org.jspecify.annotations.NullMarked;
