//! The entry points of `dev.pawl.internal.jni.Native`. Each hands over to safe code at once.
#![allow(unsafe_code)]

mod boundary;
mod classes;
mod engines;
mod host;

use std::{ffi::c_void, time::Duration};

use jni::{
    EnvUnowned, jni_sig, jni_str,
    objects::{JByteArray, JClass, JObject},
    sys::{JNI_ERR, JNI_VERSION_1_8, JavaVM, jint, jlong},
};
use pawl_core::{
    encoding::{append_message, decode_message, decode_messages},
    engine::Engine,
};

use crate::{boundary::guarded, host::JavaHost};

/// An exchange returns about this much at most, so that replaying large results needs no giant array.
const EVENT_BYTES: usize = 1 << 20;

// SAFETY (each `no_mangle` below): the JVM finds the function by this name, which nothing else defines, and
// `Native.java` declares the same signature.

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_open<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    config: JByteArray<'local>,
    host: JObject<'local>,
) -> jlong {
    guarded(env, |env| {
        let config = decode_message(&env.convert_byte_array(&config)?)?;
        Ok(engines::register(Engine::open(config, Box::new(JavaHost::new(env, &host)?))?))
    })
}

/// A negative wait means for as long as it takes.
#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_exchange<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
    commands: JByteArray<'local>,
    wait_millis: jlong,
) -> JByteArray<'local> {
    guarded(env, |env| {
        let engine = engines::get(handle)?;
        let commands = decode_messages(&env.convert_byte_array(&commands)?)?;
        engine.exchange(commands, u64::try_from(wait_millis).ok().map(Duration::from_millis))?;
        let mut events = Vec::new();
        while events.len() < EVENT_BYTES
            && let Some(event) = engine.next_event()
        {
            append_message(&mut events, &event);
        }
        Ok(env.byte_array_from_slice(&events)?)
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_post<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
    commands: JByteArray<'local>,
) {
    guarded(env, |env| {
        let bytes = env.convert_byte_array(&commands)?;
        Ok(engines::get(handle)?.post(decode_messages(&bytes)?, bytes.len())?)
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_ask<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
    query: JByteArray<'local>,
) -> JByteArray<'local> {
    guarded(env, |env| {
        let answer = engines::get(handle)?.ask(decode_message(&env.convert_byte_array(&query)?)?)?;
        Ok(env.byte_array_from_slice(&answer)?)
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_abandon<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
) {
    guarded(env, |_| Ok(engines::get(handle).map(|engine| engine.abandon())?));
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_close<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    handle: jlong,
) {
    guarded(env, |_| Ok(engines::close(handle)?));
}

/// JNI ignores access rules. This lookup reaches continuations without a flag, and opens nothing to other code.
#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pawl_internal_jni_Native_trustedLookup<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
) -> JObject<'local> {
    guarded(env, |env| {
        let class = jni_str!("java/lang/invoke/MethodHandles$Lookup");
        let signature = jni_sig!("Ljava/lang/invoke/MethodHandles$Lookup;");
        Ok(env.get_static_field(class, jni_str!("IMPL_LOOKUP"), signature)?.l()?)
    })
}

/// # Safety
///
/// `vm` is the JVM that is loading this library.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _: *mut c_void) -> jint {
    let cached = std::panic::catch_unwind(|| {
        // SAFETY: the caller vouches for `vm`.
        let vm = unsafe { jni::JavaVM::from_raw(vm) };
        vm.with_local_frame(16, |env| classes::cache(env))
    });
    if matches!(cached, Ok(Ok(()))) { JNI_VERSION_1_8 } else { JNI_ERR }
}

/// Each class loader gets a copy of this library, so each copy must take its threads with it.
#[unsafe(no_mangle)]
pub extern "system" fn JNI_OnUnload(_: *mut JavaVM, _: *mut c_void) {
    let _ = std::panic::catch_unwind(pawl_core::journal::stop_background_threads);
}
