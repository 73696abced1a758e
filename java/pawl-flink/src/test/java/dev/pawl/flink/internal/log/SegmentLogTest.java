package dev.pawl.flink.internal.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import dev.pawl.JournalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The shared log without a cluster, on a store that appends and on one that does not. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class SegmentLogTest {
    private static final int LAST_GROUP = 5;

    private final List<Owner> owners = new ArrayList<>();
    private int retained = 1;

    @Parameter
    private boolean appends;

    @TempDir
    private Path root;

    @AfterEach
    void closeOwners() {
        owners.forEach(Owner::close);
    }

    @Test
    void aTakeoverBringsWhatFollowsTheCutEvenWithinASegment() throws Exception {
        Owner first = owner();
        first.commit("0 before");
        first.change("0 unwritten at the cut");
        Cut cut = first.cut(1);
        first.commit("0 after");
        first.commit("1 last");

        assertThat(owner(cut).imported).containsExactly("0 after", "1 last");
    }

    @Test
    void commitsShareAFileOnlyOnALocalStore() throws Exception {
        Owner first = owner();
        for (int i = 0; i < 5; i++) {
            first.commit("0 " + i);
        }

        assertThat(files(first.segments())).hasSize(appends ? 1 : 5);
    }

    @Test
    void commitsBesideCleanUpsAreNotLost() throws Exception {
        Owner first = owner();
        Cut cut = first.cut(0);
        for (int checkpoint = 1; checkpoint <= 200; checkpoint++) {
            cut = first.completeCheckpoint(checkpoint);
            first.commit("0 after " + checkpoint);
        }
        first.close();

        assertThat(owner(cut).imported).containsExactly("0 after 200");
    }

    @Test
    @Timeout(60)
    void aCommitAfterCleanUpHasEmptiedTheLogBeginsAFile() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        Cut cut = first.completeCheckpoint(1);
        while (first.segments().toFile().list().length > 0) {
            Thread.sleep(1);
        }
        first.commit("0 b");

        assertThat(owner(cut).imported).containsExactly("0 b");
    }

    @Test
    void aMarkerStopsOlderOwnersOfItsKeyGroupsAndNoOthers() throws Exception {
        Owner left = owner(0, 2);
        Owner right = owner(3, 5);

        owners.add(new Owner(root, 2, 2, List.of(), retained, appends));

        assertThatThrownBy(() -> left.commit("0 fenced"))
                .isInstanceOf(JournalException.class)
                .hasMessageContaining("taken over");
        right.commit("3 fine");
        assertThat(owner(3, 5).imported).containsExactly("3 fine");
    }

    @Test
    void anOwnerThatIsOvertakenBeforeItsTakeoverDoesNotStart() throws Exception {
        Owner slow = new Owner(root, 0, LAST_GROUP, List.of(), retained, appends);
        owners.add(slow);
        owner().commit("0 newer");

        assertThatThrownBy(slow::takeOver).hasMessageContaining("taken over");
        assertThat(owner().imported).containsExactly("0 newer");
    }

    @Test
    void anOwnerWhoseLogIsDeletedStops() throws Exception {
        Owner first = owner();
        FileUtils.cleanDirectory(root.toFile());

        assertThatThrownBy(() -> first.commit("0 lost")).hasMessageContaining("pawl.log.dir");
    }

    @Test
    void aZombiesLateSegmentIsIgnoredForGood() throws Exception {
        Owner zombie = owner();
        zombie.commit("0 early");
        Owner replacement = owner();
        assertThatThrownBy(() -> zombie.commit("0 late")).isInstanceOf(JournalException.class);
        assertThat(files(zombie.segments())).last(PATH).content(ISO_8859_1).endsWith("0 late");
        replacement.commit("0 replaced");

        assertThat(owner().imported).containsExactly("0 early", "0 replaced");
        assertThat(owner().imported).containsExactly("0 early", "0 replaced");
    }

    @Test
    void aTornLastSegmentIsDroppedAndStaysSoIfItsWriterFinishesIt() throws Exception {
        Owner first = owner();
        first.commit("0 whole");
        Callable<Path> finish = first.tear("0 torn");
        assertThat(owner().imported).containsExactly("0 whole");

        finish.call();
        assertThat(owner().imported).containsExactly("0 whole");
    }

    @Test
    void aMissingSegmentIsRefused() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        first.commit("0 " + "too large to be appended ".repeat(10_000));
        first.commit("0 c");
        Files.delete(files(first.segments()).get(1));

        assertRefused("position 1 is missing");
    }

    @Test
    void aLastSegmentThatIsSealedMustNotBeShortOrMissing() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        owner();
        Path segment = files(first.segments()).get(0);

        Files.write(segment, new byte[1]);
        assertRefused("is damaged");
        Files.delete(segment);
        assertRefused("is damaged");
    }

    @Test
    void aSegmentThatCannotBeDecodedIsRefused() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        Path file = files(first.segments()).get(0);
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("0\n0 a", "?\n0 a"), ISO_8859_1);

        assertRefused("cannot be read");
    }

    @Test
    void theSealOfAWriterWithSegmentsMustNotBeDamagedOrMissing() throws Exception {
        owner().commit("0 a");
        Owner second = owner();
        second.commit("0 b");
        byte[] seal = Files.readAllBytes(second.seal());
        seal[seal.length / 2] ^= 1;

        Files.write(second.seal(), seal);
        assertRefused("the seal of");
        Files.delete(second.seal());
        assertRefused("the seal of");
    }

    @Test
    void aSealWhoseWritingWasCutOffIsPassedOver() throws Exception {
        owner().commit("0 a");
        Files.write(owner().seal(), new byte[3]);

        assertThat(owner().imported).containsExactly("0 a");
    }

    @Test
    void foreignFilesAreIgnored() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        for (Path directory : List.of(first.segments(), root.resolve("markers"), root.resolve("seals"))) {
            Files.writeString(directory.resolve(".checksum.crc"), "foreign");
        }

        assertThat(owner().imported).containsExactly("0 a");
    }

    @Test
    void aNewerFormatIsRefused() throws Exception {
        byte[] cut = owner().cut(1).encode();
        assertThat(cut).startsWith(2, 0, 0, 0);
        cut[0] = 3;

        assertThatThrownBy(() -> Cut.decode(cut)).hasMessageContainingAll("format 3", "Upgrade Pawl");
    }

    @Test
    void keyGroupsKeepTheirHistoryFromTwoOwnersToThreeToOne() throws Exception {
        Owner left = owner(0, 2);
        Owner right = owner(3, 5);
        left.commit("2 in the snapshot");
        Cut[] cuts = {left.cut(1), right.cut(1)};
        left.commit("0 a", "2 a");
        right.commit("3 a", "5 a");

        Owner low = owner(0, 1, cuts);
        Owner middle = owner(2, 3, cuts);
        Owner high = owner(4, 5, cuts);
        assertThat(low.imported).containsExactly("0 a");
        assertThat(middle.imported).containsExactly("2 a", "3 a");
        assertThat(high.imported).containsExactly("5 a");
        middle.commit("2 b", "3 b");
        high.commit("5 b");

        assertThat(owner(cuts).imported).containsExactly("0 a", "2 a", "2 b", "3 a", "3 b", "5 a", "5 b");
    }

    @Test
    void theLogReachesBackToEachRetainedCheckpointAndNoFurther() throws Exception {
        retained = 2;
        Owner first = owner();
        List<Cut> cuts = new ArrayList<>();
        for (int checkpoint = 0; checkpoint < 3; checkpoint++) {
            cuts.add(first.completeCheckpoint(checkpoint));
            first.commit("0 after " + checkpoint);
        }
        first.close();

        // Which commits share a series depends on when each clean-up began.
        if (!appends) {
            assertThat(files(first.segments())).hasSize(2);
        }
        assertRefused("no longer reaches back to the restored state", cuts.get(0));
        assertRefused("no longer reaches back to the start");
        assertThat(owner(cuts.get(1)).imported).containsExactly("0 after 1", "0 after 2");
    }

    @Test
    void cleanUpRemovesEveryTraceOfEarlierOwners() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        Cut old = first.completeCheckpoint(1);
        first.commit("0 b");
        first.close();
        Owner second = owner(old);
        second.commit("0 c");
        Cut latest = second.completeCheckpoint(2);
        second.close();

        assertThat(files(root)).hasSize(3).allMatch(file -> file.toString().contains(latest.stored.writer));
        assertRefused("no longer reaches back", old);
        assertThat(owner(latest).imported).isEmpty();
    }

    @Test
    void cleanUpKeepsAnOwnerThatHasReplacedAnotherSubtaskOfTheJob() throws Exception {
        Owner idle = owner(3, 5);
        owner().commit("3 by a straggler");
        Owner late = owner(0, 2);
        Cut[] cuts = {late.completeCheckpoint(1), idle.cut(1)};
        late.close();

        assertThat(owner(cuts).imported).containsExactly("3 by a straggler");
    }

    @Test
    void anEarlierOwnerIsDeletedByTheLastOfItsSuccessorsToCleanUp() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        for (Owner successor : List.of(owner(0, 2), owner(3, 5))) {
            assertThat(first.segments()).exists();
            Cut unused = successor.completeCheckpoint(1);
            successor.close();
        }

        assertThat(files(root)).noneMatch(file -> file.toString().contains(first.savepoint().stored.writer));
    }

    @Test
    void aCheckpointNeedsItsLogAndASavepointDoesNot() throws Exception {
        Owner first = owner();
        first.commit("0 a");
        FileUtils.cleanDirectory(root.toFile());

        assertRefused("is missing", first.cut(1));
        owner(first.savepoint()).commit("0 b");
        assertThat(owner(first.savepoint()).imported).containsExactly("0 b");
    }

    @Test
    void aSnapshotWaitsForTheLogAndFailsIfThatCloses() throws Exception {
        Owner first = owner();
        FutureTask<Void> reached = awaitingDurable(first, 1);
        FutureTask<Void> beyond = awaitingDurable(first, 2);

        first.commit("0 a");
        reached.get();
        first.close();

        assertThatThrownBy(beyond::get).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void abortedCheckpointsLeaveNothingInMemory() throws Exception {
        Owner first = owner();
        long before = usedHeap();
        for (long checkpoint = 0; checkpoint < 500_000; checkpoint++) {
            Cut unused = first.log.cut(checkpoint, checkpoint, false);
            first.log.checkpointAborted(checkpoint);
        }

        // An entry for each would be over 30 MB.
        assertThat(usedHeap() - before).isLessThan(10 << 20);
    }

    private Owner owner(Cut... restored) throws Exception {
        return owner(0, LAST_GROUP, restored);
    }

    private Owner owner(int firstGroup, int lastGroup, Cut... restored) throws Exception {
        Owner owner = new Owner(root, firstGroup, lastGroup, List.of(restored), retained, appends);
        owners.add(owner);
        return owner.takeOver();
    }

    private void assertRefused(String message, Cut... restored) {
        assertThatThrownBy(() -> owner(restored))
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll(message, "pawl.journal-id");
    }

    private static FutureTask<Void> awaitingDurable(Owner owner, long position) {
        FutureTask<Void> waiting = new FutureTask<>(() -> {
            owner.log.awaitDurable(position);
            return null;
        });
        new Thread(waiting).start();
        return waiting;
    }

    private static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        }
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
