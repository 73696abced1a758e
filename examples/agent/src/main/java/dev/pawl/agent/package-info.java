/** A support agent that calls tools. This package is the part to copy: start at {@link dev.pawl.agent.SupportAgent}. */
@NullMarked
package dev.pawl.agent;

import org.jspecify.annotations.NullMarked;
