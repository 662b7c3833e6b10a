// Central intravascular lines
// definition: A catheter runs to a central vein, the heart or a pulmonary artery; PICCs and ports count.
// denied_by: support_device
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'central_line'})
RETURN f.id AS finding
