package dev.pawl.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each way to depend on Pawl that docs/installing.md describes. */
class ProjectTest extends WorkshopFixture {
    @Test
    void usersHaveNoRust() throws Exception {
        String found = Command.run(
                directory,
                workshop.withoutRust,
                List.of("sh", "-c", "command -v cargo || command -v rustc || echo none"));

        assertThat(found).isEqualToIgnoringNewLines("none");
    }

    @Test
    void gradleProjectRecoversOnTheClassPathAndOnTheModulePath() throws Exception {
        Path project = workshop.project("gradle", "gradle");

        workshop.gradle(project, "installDist", "compileTestJava");

        String jars = Trees.searchPath(Trees.files(project.resolve("build/install/shop/lib")));
        Shop.assertRecovers(directory, Shop.onClassPath(jars), Shop.onClassPath(jars));
        String printed = Shop.assertRecovers(
                directory,
                Shop.onModulePath(Build.JAVA, jars),
                Shop.onModulePath(Build.NEWEST_JAVA, jars, "--enable-native-access=dev.pawl"));
        assertThat(printed).doesNotContain("WARNING");
        assertJobHasPawlButNotFlink(project);
    }

    @Test
    void mavenProjectRunsTheHarnessInItsModuleAndRecovers() throws Exception {
        Path project = workshop.project("maven", "maven");

        String printed = workshop.maven(project, "test");

        assertThat(printed).containsPattern("Tests run: [1-9]\\d*, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(project.resolve("target/surefire-reports/TEST-shop.CheckoutTest.xml"))
                .content()
                .containsPattern("name=\"jdk.module.path\" value=\"[^\"]*pawl-core");
        List<String> shop =
                Shop.onClassPath(project.resolve("target/classes") + ":" + project.resolve("target/dependency/*"));
        Shop.assertRecovers(directory, shop, shop);
    }

    @Test
    void compositeBuildNeedsNeitherTheCheckersNorTheirJdk() throws Exception {
        Path project = workshop.project("composite", "gradle", "composite");

        String printed = workshop.gradle(
                project,
                workshop.developer,
                List.of("installDist", ":pawl:pawl-core:dependencies", "--configuration", "annotationProcessor"));

        assertThat(printed).contains(":pawl:pawl-core:jar", "No dependencies");
        List<String> shop =
                Shop.onClassPath(project.resolve("build/install/shop/lib/*").toString());
        Shop.assertRecovers(directory, shop, shop);
        assertJobHasPawlButNotFlink(project);
    }

    @Test
    void manualShowsOnlyLinesThatTheseProjectsBuildWith() throws Exception {
        StringBuilder built = new StringBuilder();
        for (Path file : Trees.files(Build.PROJECT.resolve("projects"))) {
            built.append(Files.readString(file).replace("@pawl@", Build.VERSION));
        }
        built.append(Files.readString(Build.PROJECT.resolve("src/main/java/module-info.java")));
        String[] parts =
                Files.readString(Build.CHECKOUT.resolve("docs/installing.md")).split("```(kotlin|xml|java)\n", -1);

        assertThat(List.of(parts).subList(1, parts.length))
                .isNotEmpty()
                .allSatisfy(part -> assertThat(built.toString().replaceAll("\\s+", " "))
                        .contains(part.substring(0, part.indexOf("```"))
                                .lines()
                                .map(String::strip)
                                .toList()));
    }

    private static void assertJobHasPawlButNotFlink(Path project) throws Exception {
        assertThat(Trees.names(Trees.files(project.resolve("job/build/install/job/lib"))))
                .contains("pawl-core-" + Build.VERSION + ".jar", "pawl-flink-" + Build.VERSION + ".jar")
                .noneMatch(name -> name.startsWith("flink"));
    }
}
