-- One writer's path, with the set-up from docs/editors.md already loaded. Prints what happened as JSON.

local function wait(condition)
  assert(vim.wait(30000, condition, 10), "timed out")
end

local function codes()
  return table.concat(vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0)), " ")
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
  wait(function() return codes() == "" end)
  return vim.api.nvim_get_current_line()
end

local seen = {}
vim.cmd.edit("report.md")
wait(function() return codes() == "contradiction" end)
local found = vim.diagnostic.get(0)[1]
seen.marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
seen.fixed = act("Replace with 3.2 and cite")
vim.fn.search("3\\.2")
wait(function() return #(vim.lsp.semantic_tokens.get_at_pos() or {}) > 0 end)
seen.token = vim.lsp.semantic_tokens.get_at_pos()[1].modifiers

vim.lsp.inlay_hint.enable()
wait(function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label

vim.fn.writefile({ '{"churn_rate": 0.041, "gross_margin": 0.614}' }, "kpis.json")
wait(function() return codes() == "stale" end)
seen.refreshed = act("Update all stale figures")

vim.lsp.buf.definition()
wait(function() return vim.fn.expand("%:t") == "kpis.json" end)
seen.defined = vim.api.nvim_get_current_line():sub(vim.fn.col("."), vim.fn.col(".") + 4)

io.stdout:write(vim.json.encode(seen))
