package dev.pawl.consumer;

import java.util.Locale;

/** How a job comes by its Jackson. Pawl is declared first, which is where Maven favours it. */
record JacksonChoice(Way way, String version) {
    enum Way {
        NONE,
        DATABIND,
        CORE,
        BOM,
        /** The job depends on a library that depends on databind. */
        LIBRARY
    }

    private static final String GROUP = "com.fasterxml.jackson.core";

    String name() {
        return way.name().toLowerCase(Locale.ROOT) + "-" + version.replace('.', '-');
    }

    /** The jar whose version the job has chosen. */
    String artifact() {
        return way == Way.CORE ? "jackson-core" : "jackson-databind";
    }

    /** Returns what the job writes in a Groovy {@code dependencies} block, given a configuration. */
    String gradle(String configuration) {
        String own = switch (way) {
            case NONE -> "";
            // Gradle does not care how far away a dependency is.
            case DATABIND, CORE, LIBRARY -> ", '" + GROUP + ":" + artifact() + ":" + version + "'";
            case BOM -> ", platform('com.fasterxml.jackson:jackson-bom:" + version + "')";
        };
        return configuration + " 'dev.pawl:pawl-core:" + Build.VERSION + "'" + own;
    }

    String jobPom() {
        String pawl = dependency("dev.pawl", "pawl-core", Build.VERSION, "");
        String bom =
                dependency("com.fasterxml.jackson", "jackson-bom", version, "<type>pom</type><scope>import</scope>");
        return pom(
                name(),
                switch (way) {
                    case NONE -> dependencies(pawl);
                    case DATABIND, CORE -> dependencies(pawl + jackson());
                    case BOM ->
                        "<dependencyManagement>" + dependencies(bom) + "</dependencyManagement>" + dependencies(pawl);
                    case LIBRARY -> dependencies(pawl + dependency("job", libraryName(), "1", "<type>pom</type>"));
                });
    }

    String libraryName() {
        return name() + "-itself";
    }

    String libraryPom() {
        return pom(libraryName(), dependencies(jackson()));
    }

    static String pom(String name, String content) {
        return "<project><modelVersion>4.0.0</modelVersion><groupId>job</groupId><artifactId>" + name
                + "</artifactId><version>1</version><packaging>pom</packaging>" + content + "</project>";
    }

    private String jackson() {
        return dependency(GROUP, artifact(), version, "");
    }

    private static String dependencies(String list) {
        return "<dependencies>" + list + "</dependencies>";
    }

    private static String dependency(String group, String artifact, String version, String rest) {
        return "<dependency><groupId>" + group + "</groupId><artifactId>" + artifact + "</artifactId><version>"
                + version + "</version>" + rest + "</dependency>";
    }
}
