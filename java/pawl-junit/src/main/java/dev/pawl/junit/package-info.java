/**
 * Tests for actions: {@link dev.pawl.junit.CrashTest} crashes one at every point, and {@link
 * dev.pawl.junit.ReplayCheck} tries one against an older journal. {@code dev.pawl.junit.internal} may change at any
 * time.
 */
@NullMarked
package dev.pawl.junit;

import org.jspecify.annotations.NullMarked;
