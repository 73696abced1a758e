package dev.pawl.flink.internal.log;

import dev.pawl.JournalException;
import dev.pawl.internal.engine.SharedLogRules;
import dev.pawl.internal.wire.LogMessages.FileOperation;
import dev.pawl.internal.wire.LogMessages.FileResult;
import dev.pawl.internal.wire.LogMessages.LogAnswer;
import dev.pawl.internal.wire.LogMessages.LogRequest;
import dev.pawl.internal.wire.LogMessages.LogTask;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs a task of the shared log: Rust decides, and this performs the file operations that it asks for. */
final class LogTasks {
    private LogTasks() {}

    static LogAnswer run(LogFiles files, LogTask task) throws IOException {
        return run(files, task, files::perform);
    }

    /** Returns the last answer. Throws {@link JournalException} if that is a refusal. */
    static <E extends Exception> LogAnswer run(LogFiles files, LogTask task, Performer<E> performer)
            throws IOException, E {
        List<FileResult> results = new ArrayList<>();
        while (true) {
            LogAnswer answer = SharedLogRules.ask(new LogRequest(files.toString(), task, results));
            if (answer instanceof LogAnswer.Refused) {
                throw new JournalException(((LogAnswer.Refused) answer).message);
            }
            if (!(answer instanceof LogAnswer.Perform)) {
                return answer;
            }
            for (FileOperation operation : ((LogAnswer.Perform) answer).operations) {
                results.add(performer.perform(operation));
            }
        }
    }

    /** Splits a series, or begins a writer whose log is switched off. */
    static LogAnswer runWithoutFiles(LogTask task) {
        return SharedLogRules.ask(new LogRequest("", task, List.of()));
    }

    /** For a task with an operation that needs more than the files. */
    interface Performer<E extends Exception> {
        FileResult perform(FileOperation operation) throws IOException, E;
    }
}
