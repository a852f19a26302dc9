// Written by `voice-mcp install opencode`, which overwrites any change.
// It hands opencode's events to `voice-mcp hook`, in the shape of Claude Code's.
import { spawnSync } from "node:child_process"

const program = "voice-mcp"

export const VoiceMcp = async ({ directory }) => {
  const subagents = new Set()
  const replies = new Map() // by session: the id and text of the agent's latest message

  // Synchronous, because `opencode run` exits as soon as its session is idle.
  const report = (session_id, hook_event_name, fields) => {
    const input = JSON.stringify({ session_id, hook_event_name, cwd: directory, ...fields })
    spawnSync(program, ["hook"], { input, stdio: ["pipe", "ignore", "ignore"], timeout: 5000 })
  }

  const handlers = {
    "session.created": ({ info }) => {
      if (info.parentID) subagents.add(info.id)
    },
    "message.updated": ({ info }) => {
      const isNew = info.role === "assistant" && !info.time?.completed && replies.get(info.sessionID)?.id !== info.id
      if (isNew) replies.set(info.sessionID, { id: info.id, text: "" })
      // A turn that ends on a tool call was stopped by a refusal.
      if (info.finish === "tool-calls" && replies.get(info.sessionID)?.id === info.id) replies.delete(info.sessionID)
    },
    "message.part.updated": ({ part }) => {
      const reply = replies.get(part.sessionID)
      if (part.type === "text" && reply?.id === part.messageID) reply.text = part.text
    },
    // A turn that failed or was interrupted has not finished.
    "session.error": ({ sessionID }) => replies.delete(sessionID),
    "session.idle": ({ sessionID }) => {
      const reply = replies.get(sessionID)
      replies.delete(sessionID)
      if (reply && !subagents.has(sessionID)) report(sessionID, "Stop", { last_assistant_message: reply.text })
    },
    "permission.asked": ({ sessionID, permission }) =>
      report(sessionID, "PermissionRequest", { tool_name: permission }),
    "question.asked": ({ sessionID, questions }) =>
      report(sessionID, "PermissionRequest", { tool_name: "question", tool_input: { questions } }),
  }

  return { event: async ({ event }) => void handlers[event.type]?.(event.properties) }
}
