/** An application as a user would write it. */
@SuppressWarnings("module") // Jackson is not there at compile time.
module shop {
    requires dev.pawl;

    opens shop to
            com.fasterxml.jackson.databind;
}
