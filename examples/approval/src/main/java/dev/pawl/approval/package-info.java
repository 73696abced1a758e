/** A batch of paid calls that halts for approval. Start reading at {@link dev.pawl.approval.Review}. */
@NullMarked
package dev.pawl.approval;

import org.jspecify.annotations.NullMarked;
