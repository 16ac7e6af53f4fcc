-- The stand-in's people, content and grants: an invented retailer with six departments.

CREATE TEMP TABLE topic AS
SELECT key AS i, value AS name, key / 3 AS department FROM json_each('[
    "销售订单", "门店业绩", "客户回款", "总账凭证", "费用报销", "预算执行", "库存周转", "采购到货", "物流时效",
    "会员画像", "活动转化", "广告投放", "员工考勤", "招聘进度", "薪酬成本", "平台用量", "数据质量", "指标口径"]');

INSERT INTO domain SELECT 'demo', '青禾零售（虚构）', min(ctime), min(ctime) FROM object;

INSERT INTO role SELECT id, '["管理员", "编辑者", "只读用户"]' ->> i, ctime, utime FROM object WHERE kind = 'role';
INSERT INTO permission
SELECT id, '["page.view", "data.export", "page.edit", "dataset.edit", "user.manage", "system.manage"]' ->> i,
       '["查看页面", "导出数据", "编辑页面", "编辑数据集", "管理用户", "系统设置"]' ->> i, utime
FROM object WHERE kind = 'permission';
INSERT INTO role_permission_rel
SELECT r.id, p.id, r.utime FROM object r, object p WHERE r.kind = 'role' AND p.kind = 'permission' AND p.i < 6 - 2 * r.i;

INSERT INTO user
SELECT u.id, 'demo', printf('u%03d', u.i),
       substr('王李张刘陈杨赵黄周吴', u.i % 10 + 1, 1) || ('["建国", "晓梅", "子涵", "志强", "雨桐", "海燕"]' ->> (u.i / 10)),
       printf('u%03d@example.com', u.i), r.id, printf('not-a-real-hash-%x', u.a), u.i >= 58, u.ctime, u.utime
FROM object u JOIN object r ON r.kind = 'role' AND r.i = (u.i > 1) + (u.i > 17)
WHERE u.kind = 'user';
INSERT INTO user_sso
SELECT id, '["dingtalk", "wecom", "feishu"]' ->> (i % 3), printf('ext%d', b), printf('not-a-real-token-%x', a),
       ctime, utime
FROM object WHERE kind = 'user' AND i < 45;

INSERT INTO user_group
SELECT id, 'demo', '["销售部", "财务部", "供应链部", "市场部", "人力资源部", "数据平台组"]' ->> i, 0, ctime, utime
FROM object WHERE kind = 'group';
INSERT INTO user_group_rel
SELECT g.id, u.id, u.utime FROM object u JOIN object g ON g.kind = 'group' AND g.i = u.i % 6
WHERE u.kind = 'user' AND u.i < 58;

INSERT INTO directory SELECT id, NULL, '根目录', 0, ctime, utime FROM object WHERE kind = 'directory' AND i = 6;
INSERT INTO directory
SELECT d.id, (SELECT id FROM object WHERE kind = 'directory' AND i = 6), name, 0, d.ctime, d.utime
FROM object d JOIN object g ON g.kind = 'group' AND g.i = d.i JOIN user_group ON ug_id = g.id
WHERE d.kind = 'directory';

-- Each topic has a dataset, the flow that fills it and a page, owned by an editor in its department.
CREATE TEMP VIEW topic_ids AS
SELECT topic.*,
       (SELECT id FROM object WHERE kind = 'dataset' AND i = topic.i) AS ds_id,
       (SELECT id FROM object WHERE kind = 'page' AND i = topic.i) AS pg_id,
       (SELECT id FROM object WHERE kind = 'flow' AND i = topic.i) AS df_id,
       (SELECT id FROM object WHERE kind = 'directory' AND i = department) AS dir_id,
       (SELECT id FROM object WHERE kind = 'group' AND i = department) AS ug_id,
       (SELECT id FROM object WHERE kind = 'user' AND i = department + 6 * (topic.i % 3)) AS owner
FROM topic;

INSERT INTO data_source
SELECT id, dir_id, name, owner, 1000 + a % 5000000, 0, ctime, utime
FROM object JOIN topic_ids USING (i) WHERE kind = 'dataset';
INSERT INTO field
SELECT id, ds_id, '["日期", "区域", "类别", "金额", "数量"]' ->> (o.i % 5),
       '["DATE", "STRING", "STRING", "DECIMAL", "LONG"]' ->> (o.i % 5), 0, ctime, utime
FROM object o JOIN topic_ids t ON t.i = o.i / 5 WHERE kind = 'field';
INSERT INTO data_flow
SELECT id, name || '加工', ds_id,
       json_object('input', 'ods_' || name, 'steps', json_array('去重', '关联维表', '汇总'), 'keep_days', 365),
       owner, 0, ctime, utime
FROM object JOIN topic_ids USING (i) WHERE kind = 'flow';
INSERT INTO page
SELECT id, dir_id, name || '看板', owner, json_object('columns', 2, 'filters', json_array('日期', '区域')), 0,
       ctime, utime
FROM object JOIN topic_ids USING (i) WHERE kind = 'page';
INSERT INTO card
SELECT id, ds_id, name || ('["趋势", "区域分布", "类别占比", "明细"]' ->> (o.i % 4)),
       json_object('chart', '["line", "bar", "pie", "table"]' ->> (o.i % 4),
                   'dimension', '["日期", "区域", "类别", "日期"]' ->> (o.i % 4),
                   'measure', json_object('field', '金额', 'aggregate', 'SUM'), 'filters', json_array()),
       owner, owner, 0, ctime, utime
FROM object o JOIN topic_ids t ON t.i = o.i / 4 WHERE kind = 'card';
INSERT INTO page_card_rel
SELECT pg_id, id, o.i % 4, utime FROM object o JOIN topic_ids t ON t.i = o.i / 4 WHERE kind = 'card';
INSERT INTO schedule
SELECT id, pg_id, name || '日报', '0 30 8 * * ?', '["email", "dingtalk"]' ->> (o.i % 2), owner, 0, ctime, utime
FROM object o JOIN topic_ids t ON t.i = o.i * 3 WHERE kind = 'schedule';

INSERT INTO resource_role_rel
SELECT 'DATASET', ds_id, 'USER', owner, 'OWNER' FROM topic_ids
UNION ALL SELECT 'DATASET', ds_id, 'GROUP', ug_id, 'VIEWER' FROM topic_ids
UNION ALL SELECT 'PAGE', pg_id, 'USER', owner, 'OWNER' FROM topic_ids
UNION ALL SELECT 'PAGE', pg_id, 'GROUP', ug_id, 'VIEWER' FROM topic_ids
UNION ALL SELECT 'DATASET', ds_id, 'GROUP', ug_id, 'VIEWER' FROM data_source d, user_group g
          WHERE d.name IN ('销售订单', '薪酬成本') AND g.name = '财务部';
