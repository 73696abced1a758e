plugins {
    id("pawl.jdk-matrix")
    id("pawl.published")
}

description = "The JUnit 5 crash-recovery harness and replay check"

dependencies {
    api(project(":pawl-core"))
    // Users bring their own version of JUnit, and a second one in the distribution would clash with it.
    compileOnly(libs.junit.api)

    testImplementation(libs.junit.testkit)
    testRuntimeOnly(libs.slf4j.simple)
}

tasks.withType<Test>().configureEach {
    // These fail on purpose, inside the tests that run them.
    exclude("**/*Fixture.class")
}

tasks.register<JavaExec>("measure") {
    group = "verification"
    description = "Times 100 crash points in process, and 10 in forked JVMs."
    classpath = sourceSets.test.get().runtimeClasspath
    mainClass = "dev.pawl.junit.Measurement"
}
