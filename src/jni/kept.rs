//! Java callbacks that the library keeps, and may run on its own threads.

use super::env::{Env, Java, Method, Object, Thrown, jni};
use crate::ffi::text::schedm_str_t;
use jni_sys::{JNI_OK, JNI_VERSION_1_6, JavaVM, JavaVMAttachArgs, jvalue};
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

/// Detaches one of the library's threads from the JVM when dropped.
struct Attachment(*mut JavaVM);

impl Drop for Attachment {
    fn drop(&mut self) {
        // SAFETY: this thread was attached here, and has no Java frames.
        unsafe { ((**self.0).v1_4.DetachCurrentThread)(self.0) };
    }
}

thread_local! {
    /// Attaching costs far more than a call, so a thread stays attached until it ends. Only the
    /// library's threads get here: any other came from Java.
    static ATTACHMENT: Cell<Option<Attachment>> = const { Cell::new(None) };
}

/// Gives nothing if the JVM takes no more threads.
fn with_env<T>(vm: *mut JavaVM, body: impl FnOnce(Env) -> T) -> Option<T> {
    let (mut env, mut attachment) = (null_mut(), None);
    let mut thread =
        JavaVMAttachArgs { version: JNI_VERSION_1_6, name: c"schedmetrics".as_ptr().cast_mut(), group: null_mut() };
    // SAFETY: a JVM's invocation table lasts as long as the process, and any thread may use it.
    unsafe {
        if ((**vm).v1_4.GetEnv)(vm, &mut env, JNI_VERSION_1_6) != JNI_OK {
            if ((**vm).v1_4.AttachCurrentThreadAsDaemon)(vm, &mut env, (&raw mut thread).cast()) != JNI_OK {
                return None;
            }
            attachment = Some(Attachment(vm));
            // A thread that is already ending keeps it here instead, until the call is over.
            let _ = ATTACHMENT.try_with(|kept| kept.set(attachment.take()));
        }
    }
    let result = body(Env { jni: env.cast(), owner: Object::default() });
    drop(attachment);
    Some(result)
}

/// The context of a kept callback. Its receiver is a global reference.
struct Kept {
    vm: *mut JavaVM,
    method: Method,
}

impl Kept {
    /// Gives nothing if the callback throws.
    fn call<T>(&self, body: impl FnOnce(Env, Method) -> Java<T>) -> Option<T> {
        let call = |env: Env| {
            // An exception that is already pending belongs to the native method that led here.
            env.check().ok()?;
            // SAFETY: it may be called at any time.
            env.framed(|| body(env, self.method)).inspect_err(|_| unsafe { jni!(env, ExceptionClear) }).ok()
        };
        with_env(self.vm, call).flatten()
    }
}

/// A context for `release` to free.
fn keep(env: Env, receiver: Object, name: &CStr, signature: &CStr) -> Java<*mut c_void> {
    let (id, mut vm) = (env.method(receiver, name, signature)?.id, null_mut());
    // SAFETY: the receiver is live, and `vm` is valid for the write.
    let receiver = unsafe {
        if jni!(env, GetJavaVM, &mut vm) != JNI_OK {
            return Err(Thrown);
        }
        env.made(jni!(env, NewGlobalRef, receiver.0))?
    };
    env.required(receiver, "the JVM's reference to the callback")?;
    Ok(Box::into_raw(Box::new(Kept { vm, method: Method { receiver, id } })).cast())
}

pub fn keep_pull(env: Env, supplier: Object) -> Java<*mut c_void> {
    keep(env, supplier, c"pull", c"()D")
}

pub fn keep_log(env: Env, log: Object) -> Java<*mut c_void> {
    keep(env, log, c"write", c"(ILjava/lang/String;)V")
}

/// # Safety
/// The context is from `keep_pull`, and `value` is valid for a write.
pub unsafe extern "C" fn pull(context: *mut c_void, value: *mut f64) -> i32 {
    // SAFETY: this function's condition, which also gives the method's signature.
    unsafe {
        let pulled = (*context.cast::<Kept>()).call(|env, method| {
            let pulled = jni!(env, CallDoubleMethodA, method.receiver.0, method.id, std::ptr::null());
            env.check().map(|()| value.write(pulled))
        });
        pulled.is_none().into()
    }
}

/// # Safety
/// The context is from `keep_log`.
pub unsafe extern "C" fn log(context: *mut c_void, level: u32, message: schedm_str_t) {
    // SAFETY: this function's condition, which also gives the method's signature.
    unsafe {
        (*context.cast::<Kept>())
            .call(|env, method| env.invoke(method, &[jvalue { i: level as i32 }, env.string_of(message)?.0.value()]));
    }
}

/// # Safety
/// The context is from `keep_pull` or `keep_log`, and is not used again.
pub unsafe extern "C" fn release(context: *mut c_void) {
    // SAFETY: this function's condition. The reference may be deleted with an exception pending.
    unsafe {
        let kept = Box::from_raw(context.cast::<Kept>());
        with_env(kept.vm, |env| jni!(env, DeleteGlobalRef, kept.method.receiver.0));
    }
}
