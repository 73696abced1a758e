/** The staging: the servers, the kill and the audit. A real job needs none of it. */
@NullMarked
package dev.pawl.agent.stage;

import org.jspecify.annotations.NullMarked;
