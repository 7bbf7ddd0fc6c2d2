-- Drives `puz lsp` through Neovim's own client. The folder holds main.puz, which uses board.puz.

local function line(number, buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, number - 1, number, true)[1]
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), what)
end

local function go_to(number, word)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(word, 1, true) - 1 })
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local reply = client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 60000)
  return assert(reply.result, method)
end

local function test()
  vim.cmd.edit("main.puz")
  local main = vim.api.nvim_get_current_buf()

  wait_for("a diagnostic", function() return #vim.diagnostic.get(main) == 1 end)
  local found = vim.diagnostic.get(main)[1]
  assert(line(found.lnum + 1):sub(found.col + 1, found.end_col) == "lamps", vim.inspect(found))
  assert(found.message:find("did you mean `lamp`", 1, true), found.message)
  vim.api.nvim_buf_set_text(main, found.lnum, found.col, found.lnum, found.end_col, { "lamp" })
  wait_for("no diagnostic", function() return #vim.diagnostic.get(main) == 0 end)

  go_to(3, "count")
  assert(ask("textDocument/hover").contents.value:find("How many are true.", 1, true))
  go_to(3, "größe")
  assert(ask("textDocument/hover").contents.value:find("Its value is `3`.", 1, true))
  assert(vim.iter(ask("textDocument/completion")):any(function(item) return item.label == "lamp" end))

  vim.lsp.buf.format({ timeout_ms = 60000 })
  assert(line(2) == "var lamp[cells]: bool", line(2))

  go_to(3, "größe")
  vim.lsp.buf.definition()
  wait_for("the used file", function() return vim.fn.expand("%:t") == "board.puz" end)
  assert(vim.fn.expand("<cword>") == "größe")

  vim.lsp.buf.rename("side")
  wait_for("the new name", function() return line(3, main):find("== side", 1, true) end)
  vim.cmd.wall()
end

local passed, why = pcall(test)
io.stderr:write(passed and "" or why)
vim.cmd(passed and "qall!" or "cquit!")
