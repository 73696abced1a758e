plugins {
    id("pawl.java")
    application
}

description = "Measures Pawl beside bare RocksDB and its peers"

// Flink and DBOS are installed in directories of their own, so that only their probes have them on the class path.
val flink = configurations.create("flink") { isCanBeConsumed = false }
val dbos = sourceSets.create("dbos") { compileClasspath += sourceSets.main.get().output }

dependencies {
    implementation(project(":pawl-core"))
    implementation(platform(libs.jackson.bom))
    implementation(libs.jackson.databind)
    runtimeOnly(libs.slf4j.simple)

    compileOnly(project(":pawl-flink"))
    compileOnly(libs.flink2.streaming)
    flink(project(":pawl-flink")) { isTransitive = false }
    flink(libs.flink2.clients)
    flink(libs.flink2.streaming)

    "dbosImplementation"(libs.dbos)
    "dbosImplementation"(libs.hikari)
    "dbosCompileOnly"(libs.jspecify)
}

tasks.named<JavaCompile>(dbos.compileJavaTaskName) { options.release = 17 }

val dbosJar = tasks.register<Jar>("dbosJar") {
    archiveClassifier = "dbos"
    from(dbos.output)
}

tasks.check { dependsOn(dbosJar) }

application {
    mainClass = "dev.pawl.bench.Bench"
    // This JVM only waits for the probes, and must not take a core from them.
    applicationDefaultJvmArgs = listOf("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
}

distributions.main {
    contents {
        from(flink) { into("flink") }
        from(files(dbosJar, configurations.named(dbos.runtimeClasspathConfigurationName))) { into("dbos") }
    }
}

// Nobody ships this, and the archives would hold all of Flink.
tasks.distTar { enabled = false }
tasks.distZip { enabled = false }
