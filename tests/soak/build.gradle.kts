plugins {
    id("pawl.java")
    application
}

description = "Kills a loaded worker again and again, and counts its effects from outside"

dependencies {
    implementation(project(":pawl-core"))
    runtimeOnly(libs.slf4j.simple)
}

application {
    mainClass = "dev.pawl.soak.Soak"
    applicationDefaultJvmArgs = listOf("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
}
