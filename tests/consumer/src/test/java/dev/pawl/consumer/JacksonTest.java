package dev.pawl.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.consumer.JacksonChoice.Way;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Has Gradle and Maven resolve Pawl beside a job's own Jackson, and runs what they come up with. */
class JacksonTest extends WorkshopFixture {
    private static final JacksonChoice TOO_OLD = new JacksonChoice(Way.BOM, "2.14.3");

    private static Path project;

    static List<JacksonChoice> choices() {
        List<JacksonChoice> choices = new ArrayList<>(List.of(new JacksonChoice(Way.NONE, Build.JACKSON_FLOOR)));
        for (Way way : List.of(Way.DATABIND, Way.CORE, Way.BOM, Way.LIBRARY)) {
            choices.add(new JacksonChoice(way, Build.JACKSON_OLDEST));
            choices.add(new JacksonChoice(way, Build.JACKSON_NEWEST));
        }
        return choices;
    }

    /** One build of each tool resolves every choice. */
    @BeforeAll
    static void resolve() throws Exception {
        project = workshop.root.resolve("jackson");
        StringBuilder script = new StringBuilder("plugins { id 'jvm-ecosystem' }\n");
        List<String> modules = new ArrayList<>();
        for (JacksonChoice choice :
                Stream.concat(choices().stream(), Stream.of(TOO_OLD)).toList()) {
            script.append("""
                configurations.create('%1$s') { attributes.attribute(Usage.USAGE_ATTRIBUTE, objects.named(Usage, 'java-runtime')) }
                dependencies { %2$s }
                tasks.register('%1$s', Sync) { from configurations['%1$s']; into 'build/%1$s' }
                defaultTasks += '%1$s'
                """.formatted(choice.name(), choice.gradle("'" + choice.name() + "'")));
            modules.add(module(choice.name(), choice.jobPom()));
            if (choice.way() == Way.LIBRARY) {
                modules.add(module(choice.libraryName(), choice.libraryPom()));
            }
        }
        Trees.write(project.resolve("build.gradle"), script.toString());
        Trees.write(project.resolve("settings.gradle"), """
            dependencyResolutionManagement.repositories {
                mavenLocal { content { includeGroup 'dev.pawl' } }
                mavenCentral { content { excludeGroup 'dev.pawl' } }
            }
            """);
        Trees.write(
                project.resolve("pom.xml"),
                JacksonChoice.pom("all", "<modules>" + String.join("", modules) + "</modules>"));
        workshop.gradle(project);
        workshop.maven(project);
    }

    @ParameterizedTest
    @MethodSource("choices")
    void mavenKeepsTheJobsVersion(JacksonChoice choice) throws Exception {
        assertThat(Trees.names(byMaven(choice))).contains(choice.artifact() + "-" + choice.version() + ".jar");
    }

    @ParameterizedTest
    @MethodSource("choices")
    void gradleKeepsTheJobsVersionOrRaisesItsPatchNumber(JacksonChoice choice) throws Exception {
        String version = choice.version().equals(Build.JACKSON_OLDEST) ? Build.JACKSON_FLOOR : choice.version();

        assertThat(Trees.names(byGradle(choice))).contains(choice.artifact() + "-" + version + ".jar");
    }

    /** Each set of jars is killed once, and recovers another's journal once, as it would after a change of version. */
    @Test
    void everyResolvedSetRecoversTheJournalOfAnother() throws Exception {
        Map<List<String>, List<String>> distinct = new LinkedHashMap<>();
        for (JacksonChoice choice : choices()) {
            for (List<Path> jars : List.of(byGradle(choice), byMaven(choice))) {
                distinct.put(Trees.names(jars), shop(jars));
            }
        }
        List<List<String>> shops = List.copyOf(distinct.values());

        assertThat(shops).hasSizeGreaterThan(3);
        for (int i = 0; i < shops.size(); i++) {
            Shop.assertRecovers(directory, shops.get(i), shops.get((i + 1) % shops.size()));
        }
    }

    @Test
    void olderJacksonIsRefusedBeforeAnyEffect() throws Exception {
        assertThat(Shop.refusal(directory, shop(byMaven(TOO_OLD))))
                .contains("Pawl needs Jackson 2.15 or later", "jackson-databind 2.14.3", "jackson-bom");
    }

    private static String module(String name, String pom) throws Exception {
        Trees.write(project.resolve(name).resolve("pom.xml"), pom);
        return "<module>" + name + "</module>";
    }

    private static List<Path> byGradle(JacksonChoice choice) throws Exception {
        return Trees.files(project.resolve("build").resolve(choice.name()));
    }

    private static List<Path> byMaven(JacksonChoice choice) throws Exception {
        return Trees.files(project.resolve(choice.name()).resolve("target/dependency"));
    }

    private static List<String> shop(List<Path> jars) {
        return Shop.onClassPath(Build.PROJECT.resolve("build/classes/java/main") + ":" + Trees.searchPath(jars));
    }
}
