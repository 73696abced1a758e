package pawl

import org.gradle.api.tasks.VerificationException
import org.gradle.api.tasks.testing.Test

/**
 * Runs a test task under -Xcheck:jni, and fails it on a warning. The JVM prints those past System.out, where no test
 * listener sees them, so they are read from its own log.
 */
final class JniCheck {
    private static final String WARNING = /WARNING in native method|WARNING: JNI|Warning: Calling other JNI functions/

    static void enable(Test test, File logs) {
        test.jvmArgs '-Xcheck:jni', '-XX:+UnlockDiagnosticVMOptions', '-XX:+LogVMOutput', "-XX:LogFile=$logs/%p.log"
        test.doFirst {
            logs.deleteDir()
            logs.mkdirs()
        }
        test.doLast {
            for (File log : logs.listFiles()) {
                String warning = log.readLines().find { it =~ WARNING }
                if (warning != null) {
                    throw new VerificationException("-Xcheck:jni reported \"$warning\". The stack is in $log")
                }
            }
        }
    }

    private JniCheck() {}
}
