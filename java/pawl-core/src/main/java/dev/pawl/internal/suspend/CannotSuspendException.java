package dev.pawl.internal.suspend;

/** A fiber cannot give way where it is. The message says where that is. */
public final class CannotSuspendException extends Exception {
    private static final long serialVersionUID = 1L;

    private CannotSuspendException(String place) {
        super(place);
    }

    static CannotSuspendException holdingMonitor() {
        return new CannotSuspendException("while holding a monitor. Move the await out of the synchronized code");
    }

    static CannotSuspendException underNativeFrame() {
        return new CannotSuspendException("under a native frame, such as a static initializer. Move the await out");
    }
}
