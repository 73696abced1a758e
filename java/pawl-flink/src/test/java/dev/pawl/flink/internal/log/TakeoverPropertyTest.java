package dev.pawl.flink.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.JournalException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random commits, checkpoints, rescales, crashes and zombies against a model: one list of mutations per key group, to
 * which only the group's last sealed owner can add. A snapshot plus a takeover must always give exactly that list.
 */
class TakeoverPropertyTest {
    private static final int GROUPS = 6;
    private static final int STEPS = 60;
    private static final int SEEDS = 20;

    @TempDir
    private Path directory;

    @Test
    void aSnapshotAndATakeoverGiveEachKeyGroupExactlyItsHistory() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            World world = new World(directory.resolve("seed" + seed), new Random(seed), seed % 2 == 0);
            try {
                world.run();
            } catch (Exception | AssertionError e) {
                throw new AssertionError("Seed " + seed + " fails", e);
            } finally {
                world.groupsOf.keySet().forEach(Owner::close);
            }
        }
    }

    private static final class Snapshot {
        final List<Cut> cuts = new ArrayList<>();
        final int[] lengths = new int[GROUPS];
    }

    private static final class World {
        final Path root;
        final Random random;
        final int retained;
        final boolean appends;
        final List<List<String>> history = new ArrayList<>();
        final Owner[] sealedOwner = new Owner[GROUPS];
        final Map<Owner, int[]> groupsOf = new HashMap<>();
        final List<Owner> live = new ArrayList<>();
        final List<Owner> zombies = new ArrayList<>();
        final List<Snapshot> snapshots = new ArrayList<>(List.of(new Snapshot()));
        int counter;

        World(Path root, Random random, boolean appends) {
            this.appends = appends;
            this.root = root;
            this.random = random;
            retained = 1 + random.nextInt(3);
            IntStream.range(0, GROUPS).forEach(group -> history.add(new ArrayList<>()));
        }

        void run() throws Exception {
            failOver();
            for (int step = 0; step < STEPS; step++) {
                int choice = random.nextInt(10);
                if (choice < 3) {
                    change(any(live));
                } else if (choice < 6) {
                    commitLive(any(live));
                } else if (choice < 8) {
                    checkpoint();
                } else if (choice < 9) {
                    stirZombie();
                } else {
                    failOver();
                }
            }
            failOver();
        }

        void change(Owner owner) {
            owner.change(mutation(owner));
        }

        void commitLive(Owner owner) throws IOException {
            change(owner);
            assertThat(commit(owner))
                    .as("the newest owner's commit is acknowledged")
                    .isTrue();
        }

        boolean commit(Owner owner) throws IOException {
            List<String> mutations = owner.unwritten();
            List<String> counted = mutations.stream()
                    .filter(mutation -> owner.equals(sealedOwner[Owner.groupOf(mutation)]))
                    .collect(Collectors.toList());
            counted.forEach(mutation -> history.get(Owner.groupOf(mutation)).add(mutation));
            try {
                owner.commit();
            } catch (JournalException fenced) {
                return false;
            }
            assertThat(counted).as("what an acknowledged commit adds").isEqualTo(mutations);
            return true;
        }

        void checkpoint() throws IOException {
            long id = ++counter;
            Snapshot snapshot = new Snapshot();
            Arrays.setAll(snapshot.lengths, group -> history.get(group).size());
            for (Owner owner : live) {
                snapshot.cuts.add(owner.cut(id));
                owner.unwritten().forEach(mutation -> snapshot.lengths[Owner.groupOf(mutation)]++);
                if (!owner.unwritten().isEmpty()) {
                    commitLive(owner);
                }
            }
            if (random.nextInt(4) == 0) {
                live.forEach(owner -> owner.log.checkpointAborted(id));
                return;
            }
            snapshots.add(snapshot);
            if (snapshots.size() > retained) {
                snapshots.remove(0);
            }
            // Some subtasks miss the notice.
            live.stream().filter(owner -> random.nextInt(4) > 0).forEach(owner -> owner.log.checkpointCompleted(id));
        }

        void stirZombie() throws IOException {
            if (!zombies.isEmpty()) {
                Owner zombie = any(zombies);
                if (random.nextInt(4) == 0) {
                    tear(zombie);
                    zombies.remove(zombie);
                } else {
                    change(zombie);
                    if (!commit(zombie)) {
                        zombies.remove(zombie);
                    }
                }
            }
        }

        void tear(Owner zombie) throws IOException {
            try {
                var unused = zombie.tear(mutation(zombie));
            } catch (NoSuchFileException | FileNotFoundException cleanedUpMeanwhile) {
                assertThat(sealedOwner).doesNotContain(zombie);
            }
        }

        void failOver() throws Exception {
            do {
                // Closing only ends their clean-up, so that a seed gives the same takeover each time.
                live.forEach(Owner::close);
                zombies.addAll(live);
                live.clear();
            } while (!restore(any(snapshots), 1 + random.nextInt(4)));
        }

        /** Returns false if the job crashed before all of its subtasks had taken over. */
        boolean restore(Snapshot snapshot, int parallelism) throws Exception {
            for (int index = 0; index < parallelism; index++) {
                int first = index * GROUPS / parallelism;
                int last = (index + 1) * GROUPS / parallelism - 1;
                Owner owner = new Owner(root, first, last, snapshot.cuts, retained, appends);
                groupsOf.put(owner, new int[] {first, last});
                stirZombie();
                if (random.nextInt(10) == 0) {
                    return false;
                }
                owner.takeOver();
                for (int group = first; group <= last; group++) {
                    assertImported(owner, group, snapshot.lengths[group]);
                    sealedOwner[group] = owner;
                }
                live.add(owner);
                if (random.nextBoolean()) {
                    commitLive(owner);
                }
            }
            return true;
        }

        void assertImported(Owner owner, int group, int inSnapshot) {
            List<String> all = history.get(group);
            assertThat(owner.imported)
                    .filteredOn(mutation -> Owner.groupOf(mutation) == group)
                    .isEqualTo(all.subList(inSnapshot, all.size()));
        }

        String mutation(Owner owner) {
            int[] groups = groupsOf.get(owner);
            return (groups[0] + random.nextInt(groups[1] - groups[0] + 1)) + " value" + ++counter;
        }

        <T> T any(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
