/** A checkout that can be killed in mid-payment. */
@NullMarked
package shop;

import org.jspecify.annotations.NullMarked;
