package dev.pawl.junit.internal;

import dev.pawl.internal.engine.Engine;

/** How a life is cut short. */
interface Death {
    /** Nothing more may be written to the journal once this has returned, if it ever does. */
    void strike(Engine engine);

    /** Stops a thread that is still running after the strike. It does not return normally. */
    void stopThread();
}
