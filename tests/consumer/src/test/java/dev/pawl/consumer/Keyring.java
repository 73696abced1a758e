package dev.pawl.consumer;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A GnuPG home with one fresh signing key. */
final class Keyring {
    static final String PASSWORD = "only for this test";

    private final Path home;

    /** The private key, armoured. */
    final String secretKey;

    Keyring(Path parent) throws Exception {
        home = Files.createTempDirectory(parent, "gpg");
        Path exported = home.resolve("key.asc");
        // By default the agent spends seconds on protecting the key.
        Files.writeString(home.resolve("gpg-agent.conf"), "s2k-count 65536\n");
        try {
            gpg("--quick-generate-key", "Pawl test key", "rsa2048", "sign", "never");
            gpg("--armor", "--output", exported.toString(), "--export-secret-keys");
        } finally {
            Command.run(home, System.getenv(), List.of("gpgconf", "--homedir", home.toString(), "--kill", "gpg-agent"));
        }
        secretKey = Files.readString(exported);
    }

    /** Returns GnuPG's report on the signature beside a file. */
    String verify(Path file) throws Exception {
        return gpg("--no-autostart", "--status-fd=1", "--verify", file + ".asc", file.toString());
    }

    private String gpg(String... arguments) throws Exception {
        List<String> gpg = List.of(
                "gpg", "--homedir", home.toString(), "--batch", "--pinentry-mode=loopback", "--passphrase", PASSWORD);
        return Command.run(home, System.getenv(), Command.join(gpg, List.of(arguments)));
    }
}
